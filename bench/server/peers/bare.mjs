// No protocol and no checks: JSON in, JSON out. The least that a server on Node's own I/O can cost.
import { createInterface } from "node:readline";
import * as work from "./work.mjs";

function answer(text) {
  const { id, params } = JSON.parse(text);
  const result = params?.arguments ? work.asStructure(work.price(params.arguments)) : { tools: ["get_price_0"] };
  return id === undefined ? "" : `${JSON.stringify({ jsonrpc: "2.0", id, result })}\n`;
}

if (work.overHttp) {
  const { createServer } = await import("node:http");
  work.listen(
    createServer((request, response) => {
      let body = "";
      request.on("data", (chunk) => {
        body += chunk;
      });
      request.on("end", () => response.setHeader("content-type", "application/json").end(answer(body)));
    }),
  );
} else createInterface(process.stdin).on("line", (line) => process.stdout.write(answer(line)));
