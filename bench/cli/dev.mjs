// Save to served under `mcpgen dev`: from writing a file until a connected client has an answer that shows the edit.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { median, printTable, round } from "../report.mjs";
import { buildProject } from "../server/project.mjs";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const SAVES = 7;
/** Lets the old version exit and the spare process load, as they would between a person's saves. */
const PAUSE_MS = 1000;

/** Each edit leaves `mark`, a number, where `ask` finds it. */
const EDITS = {
  "Manifest edit": {
    file: "mcpgen.yaml",
    change: (text, mark) => text.replace(/"maximum": \d+/, `"maximum": ${mark}`),
    ask: (client) => client.listTools(),
  },
  "Handler edit": {
    file: "src/tools/get_price_0.ts",
    change: (_text, mark) => `export default ({ id }) => ({ id, total: ${mark} });\n`,
    ask: (client) => client.callTool({ name: "get_price_0", arguments: { id: "A1042", quantity: 3 } }),
  },
};

async function timeSaves(client, folder, { file, change, ask }) {
  const path = join(folder, file);
  const original = readFileSync(path, "utf8");
  const times = [];
  for (let mark = 900_001; times.length < SAVES; mark++) {
    await delay(PAUSE_MS);
    const heard = new Promise((resolve) => client.setNotificationHandler("notifications/tools/list_changed", resolve));
    const start = performance.now();
    writeFileSync(path, change(original, mark));
    await heard;
    if (!JSON.stringify(await ask(client)).includes(mark)) throw new Error(`The edit to ${file} was not served.`);
    times.push(performance.now() - start);
  }
  return times;
}

export default async function measureDev(sizes = [50, 500]) {
  const table = [["", ...Object.keys(EDITS)]];
  for (const size of sizes) {
    const folder = buildProject(size, false);
    const client = new Client({ name: "bench", version: "1.0.0" });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, "dev"], cwd: folder, stderr: "ignore" }),
    );
    const row = [`${size} tools`];
    for (const edit of Object.values(EDITS)) {
      const times = await timeSaves(client, folder, edit);
      row.push(`${round(median(times))} (${round(Math.max(...times))})`);
    }
    table.push(row);
    await client.close();
  }
  printTable(`Save to served under mcpgen dev, on stdio: median (and worst) of ${SAVES} saves (ms)`, table);
}
