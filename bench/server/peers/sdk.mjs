// The official SDK as its guide uses it: McpServer, zod, and a factory that runs for each HTTP request.
import { completable, createMcpHandler, McpServer, ResourceTemplate } from "@modelcontextprotocol/server";
import * as z from "zod";
import * as work from "./work.mjs";
import { echoInput, priceInput, priceOutput } from "./zod-schemas.mjs";

const tools = work.numbers.map((index) => ({
  description: work.describe(index),
  inputSchema: priceInput(index),
  outputSchema: priceOutput(),
}));
const argsSchema = z.object({ topic: completable(z.string(), work.topics) });

function createServer() {
  const server = new McpServer(work.info);
  for (const [index, tool] of tools.entries()) {
    server.registerTool(`get_price_${index}`, tool, (input) => work.asStructure(work.price(input)));
  }
  if (!work.withExtras) return server;
  for (const index of work.numbers) {
    const template = new ResourceTemplate(`notes://shelf${index}/{id}`, { list: undefined });
    server.registerResource(`notes-${index}`, template, {}, (uri, params) => ({
      contents: [{ uri: uri.href, text: work.note(params) }],
    }));
  }
  server.registerTool("get_echo", { inputSchema: echoInput }, ({ text }) => work.asText(text));
  server.registerPrompt("review", { argsSchema }, (input) => work.asMessages(work.review(input)));
  return server;
}

if (work.overHttp) {
  const http = await import("node:http");
  const { toNodeHandler } = await import("@modelcontextprotocol/node");
  work.listen(http.createServer(toNodeHandler(createMcpHandler(createServer))));
} else {
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  serveStdio(createServer);
}
