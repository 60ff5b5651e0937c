import { request } from "node:http";
import { connect as connectSocket } from "node:net";
import { text } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { connect } from "../support/clients.js";
import { mcpgen, writeFiles } from "../support/project.js";
import { call, connectDev, makeWordProject, saying, startDevHttp, until, untilWord } from "./support.js";

const folder = makeWordProject();
let dev;
beforeAll(async () => {
  dev = await startDevHttp(folder);
});

const INITIALIZE = {
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } },
};

function send(message, headers = {}, method = "POST") {
  const all = { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers };
  const body =
    message && (typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", id: 1, ...message }));
  return new Promise((resolve, reject) =>
    request(dev.url, { method, headers: all }, resolve).on("error", reject).end(body),
  );
}

const statusOf = async (...args) => (await send(...args)).resume().statusCode;

async function reload(files) {
  const from = dev.stderr().length;
  writeFiles(folder, files);
  await until(() => expect(dev.stderr().slice(from)).toContain("Reloaded"));
}

test("the guards see the request as the client sent it", async () => {
  const { origin, port } = new URL(dev.url);
  expect(await statusOf(INITIALIZE)).toBe(200);
  expect(await statusOf(INITIALIZE, { origin })).toBe(200);
  expect(await statusOf(INITIALIZE, { origin: "https://other.example" })).toBe(403);
  expect(await statusOf(INITIALIZE, { host: "other.example" })).toBe(403);
  expect(await statusOf(INITIALIZE, { "x-forwarded-for": "192.0.2.1" })).toBe(403);
  expect(await statusOf("{")).toBe(400);
  expect(await statusOf(" ".repeat(5 * 2 ** 20))).toBe(413);
  const socket = connectSocket(Number(port), "127.0.0.1");
  socket.write(`GET /mcp HTTP/1.0\r\nHost: 127.0.0.1:${port}\r\n\r\n`);
  expect(await text(socket)).toMatch(/^HTTP\/1.1 403/);
});

test("no scope is granted, and only the lasting address is shown", async () => {
  const { tools } = await (await connect(dev.url)).listTools();
  expect(tools.map(({ name }) => name)).toEqual(["get_word", "get_pid"]);
  expect(new Set(dev.stderr().match(/http:\S+\/mcp/g))).toEqual(new Set([dev.url]));
});

test("a port that is taken or malformed is wrong usage", async () => {
  const taken = await mcpgen(["dev", "--http", "--port", new URL(dev.url).port], folder);
  expect(taken).toMatchObject({ status: 2, stderr: expect.stringContaining("is in use") });
  const malformed = await mcpgen(["dev", "--http"], folder, { env: { PORT: "web" } });
  expect(malformed).toMatchObject({ status: 2, stderr: expect.stringContaining("PORT must be a whole number") });
});

test("a second dev can serve the same project", async () => {
  const clients = [await connect(dev.url), await connectDev(folder)];
  await call(clients[1], "get_word");
  for (const word of ["two", "three"]) {
    writeFiles(folder, saying(word));
    for (const client of clients) await untilWord(client, word);
  }
});

test("across reloads a session stays its owner's, until it is deleted or its token is removed", async () => {
  const tokens = (...names) => ({
    ".env": `MCP_TOKENS='${JSON.stringify(Object.fromEntries(names.map((name) => [`token-${name}`, { subject: name }])))}'`,
  });
  const open = async (name) => {
    const authorization = `Bearer token-${name}`;
    const headers = {
      authorization,
      "mcp-session-id": (await send(INITIALIZE, { authorization })).resume().headers["mcp-session-id"],
    };
    return { headers, stream: text(await send(undefined, headers, "GET")) };
  };
  await reload(tokens("a", "b", "c"));
  const [a, c] = [await open("a"), await open("c")];
  await reload(tokens("a", "b"));

  expect(await c.stream).not.toContain("list_changed");
  expect(await statusOf({ method: "ping" }, c.headers)).toBe(401);
  expect(await statusOf({ method: "ping" }, { ...a.headers, authorization: "Bearer token-b" })).toBe(404);
  expect(await statusOf({ method: "ping" }, a.headers)).toBe(200);
  expect(await statusOf(undefined, a.headers, "DELETE")).toBe(200);
  expect(await a.stream).toContain("tools/list_changed");
  expect(await statusOf({ method: "ping" }, a.headers)).toBe(404);
});
