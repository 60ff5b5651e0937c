// The generated server beside its peers. In every table, (2x) beside a peer means that it costs twice what mcpgen does.
import { setTimeout as delay } from "node:timers/promises";
import { printTable, round } from "../report.mjs";
import { drive } from "./clients.mjs";
import { launch } from "./launch.mjs";
import { cpuPerRequest, overHttp, startToList } from "./measure.mjs";

const ALL = ["mcpgen", "tmcp", "sdk", "fastmcp", "bare"];
/** fastmcp does not speak 2026-07-28. */
const MODERN = ["mcpgen", "tmcp", "sdk", "bare"];
const FULL = ["mcpgen", "tmcp", "sdk"];

const workOf = (method, params, expected) => ({ request: (count) => ({ method, params: params(count) }), expected });
const order = { id: "A1042", quantity: 3 };
const list = workOf("tools/list", () => ({}), "get_price_0");
const call = (size) => workOf("tools/call", (n) => ({ name: `get_price_${n % size}`, arguments: order }), '"total":21');
const read = (size) => workOf("resources/read", (n) => ({ uri: `notes://shelf${n % size}/n${n}` }), "Note n");
const filler = (bytes) => "lorem ipsum ".repeat(bytes / 12);
const write = (note) =>
  workOf("tools/call", () => ({ name: "create_order", arguments: { ...order, note } }), '"total":21');
const prompt = (topic) => workOf("prompts/get", () => ({ name: "review", arguments: { topic } }), "Review lorem");
const ref = { type: "ref/prompt", name: "review" };
const completion = (value) =>
  workOf("completion/complete", () => ({ ref, argument: { name: "topic", value } }), `["${value}`);
const echo = (text) => workOf("tools/call", () => ({ name: "get_echo", arguments: { text } }), '"text":"lorem');
const extra = (label, work, names = FULL) => [label, names, { work, extras: true }];

/** With `together`, the rows are measured in the same rounds, so that they can be compared with each other too. */
async function compare(title, measure, rows, { together = false } = {}) {
  const columns = ALL.filter((name) => rows.some(([, names]) => names.includes(name)));
  const table = [["", ...columns]];
  for (const group of together ? [rows] : rows.map((row) => [row])) {
    if (process.stderr.isTTY) console.error(`  ${group[0][0]}…`);
    const measured = await measure(group.flatMap(([, names, options]) => names.map((name) => ({ name, ...options }))));
    for (const [label, names] of group) {
      const costs = measured.splice(0, names.length);
      const cells = costs.map((cost, index) => `${round(cost)}${index ? ` (${(cost / costs[0]).toFixed(2)}x)` : ""}`);
      table.push([label, ...columns.map((name) => cells[names.indexOf(name)] ?? "")]);
    }
  }
  printTable(title, table);
}

async function memory() {
  const table = [["", "Resident", "Heap"]];
  const record = async (label, server) => {
    // V8 gives freed pages back to the system in the background.
    await server.ask("memory");
    await delay(500);
    const { rss, heapUsed } = await server.ask("memory");
    table.push([label, round(rss / 2 ** 20), round(heapUsed / 2 ** 20)]);
  };
  const calls = (server, count) => overHttp(server, "modern", (clients) => drive(clients, call(50), { count }));
  const handshakes = { request: () => ({}), expected: " 202 " };
  const abandon = (server, count) =>
    overHttp(server, "legacy", ([{ handshake }]) => drive([{ send: handshake }], handshakes, { count }));

  for (const name of FULL.toReversed()) {
    const server = await launch(name, { http: true });
    await record(`${name}, after ${round(await calls(server, 20_000))} calls`, server);
    if (name === "mcpgen") {
      await record(`mcpgen, after ${round(await calls(server, 1_000_000))} more`, server);
      await record(`mcpgen, after ${round(await abandon(server, 2000))} abandoned sessions`, server);
      await record(`mcpgen, after ${round(await abandon(server, 10_000))} more`, server);
    }
    await server.stop();
  }
  printTable("Memory over HTTP, after a full collection (MiB)", table);
}

const SECTIONS = {
  http: () =>
    compare("Server CPU for one tool call over HTTP (µs)", cpuPerRequest, [
      ["2026-07-28, 50 tools", MODERN, { work: call(50) }],
      ["The same, one call at a time", MODERN, { work: call(50), inFlight: 1 }],
      ["Older clients, 50 tools", ALL, { work: call(50), era: "legacy" }],
    ]),
  scale: () =>
    compare(
      "Server CPU over HTTP as the catalog grows, with requests spread over all of it (µs)",
      cpuPerRequest,
      [
        ...[1, 500].map((size) => [`A call among ${size}`, FULL, { size, work: call(size) }]),
        ...[1, 500].map((size) => [`A read among ${size}`, FULL, { size, work: read(size), extras: true }]),
      ],
      { together: true },
    ),
  stdio: () =>
    compare("Server CPU for one tool call on stdio (µs)", cpuPerRequest, [
      ["2026-07-28, 50 tools", MODERN, { work: call(50), stdio: true }],
      ["Older clients, 50 tools", ALL, { work: call(50), stdio: true, era: "legacy" }],
    ]),
  start: () =>
    compare(
      "From spawn to the first tools/list on stdio (ms)",
      startToList,
      [
        ["2026-07-28, 50 tools", MODERN, { work: list, era: "modern", size: 50 }],
        ["Older clients, 50 tools", ALL, { work: list, era: "legacy", size: 50 }],
        ["Older clients, 500 tools", FULL, { work: list, era: "legacy", size: 500 }],
      ],
      { together: true },
    ),
  features: () =>
    compare("Server CPU for other requests over HTTP, 2026-07-28 (µs)", cpuPerRequest, [
      ...[50, 500].map((size) => [`tools/list, ${size} tools`, FULL, { size, work: list }]),
      extra("prompts/get", prompt("lorem")),
      extra("prompts/get, 100 KB", prompt(filler(1e5))),
      extra("A completion, 1 match", completion("sp")),
      extra("A completion, 1,000 matches", completion("topic")),
      extra("An audited write", write("lorem"), ["mcpgen"]),
      extra("An audited write, 100 KB", write(filler(1e5)), ["mcpgen"]),
      extra("A call, 100 KB in and out", echo(filler(1e5))),
      extra("A call, 1 MB in and out", echo(filler(1e6))),
    ]),
  memory,
};

export default async function measure(chosen) {
  const names = Object.keys(SECTIONS);
  if (chosen.some((name) => !names.includes(name))) {
    console.error(`The server's sections are: ${names.join(", ")}`);
    process.exit(2);
  }
  for (const name of chosen.length > 0 ? chosen : names) await SECTIONS[name]();
}
