// The peers' work as an mcpgen project, built by the real CLI. Unlike theirs, its tools need a scope and count calls.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { makeProject, REPO } from "../cli/inputs.mjs";
import * as work from "./peers/work.mjs";

const GUARDS = { scopes: ["orders"], rateLimit: "100000000/min" };

const text = (description) => ({ type: "string", description });
const handler = (body) => `export default ${body};\n`;

function priceTool(index, effect = "read") {
  return {
    description: work.describe(index),
    effect,
    ...GUARDS,
    input: {
      id: { ...text("The order"), pattern: "^A\\d+$" },
      quantity: { type: "integer", minimum: 1, maximum: 100 + index, description: "How many" },
      "note?": text("A remark"),
    },
    output: { id: "string", total: "number" },
  };
}

function filesOf(size, extras) {
  const manifest = { mcpgen: 1, server: work.info, tools: {}, resources: {}, prompts: {} };
  const files = {};
  const add = (kind, name, entry, source) => {
    manifest[kind][name] = entry;
    files[`src/${kind}/${name}.ts`] = source;
  };
  for (let index = 0; index < size; index++) {
    add("tools", `get_price_${index}`, priceTool(index), handler(work.price));
    const template = {
      uri: `notes://shelf${index}/{id}`,
      description: `A note on shelf ${index}.`,
      scopes: ["orders"],
    };
    if (extras) add("resources", `notes-${index}`, template, handler(work.note));
  }
  if (extras) {
    const echo = { description: "Get a text back.", effect: "read", ...GUARDS, input: { text: text("Any text") } };
    const review = { description: "Review a topic.", arguments: { topic: { ...text("The topic"), complete: true } } };
    add("tools", "get_echo", echo, handler("({ text }) => text"));
    add("tools", "create_order", { ...priceTool(0, "create"), description: "Create an order." }, handler(work.price));
    add("prompts", "review", review, `${handler(work.review)}export const complete = { topic: ${work.topics} };\n`);
  }
  return { ...files, "mcpgen.yaml": JSON.stringify(manifest, null, 2) };
}

const built = new Map();

/** Gives the project's folder, which is removed at exit. */
export function buildProject(size, extras) {
  const key = `${size}-${extras}`;
  if (built.has(key)) return built.get(key);
  const folder = makeProject(filesOf(size, extras));
  execFileSync(process.execPath, [join(REPO, "dist/cli.js"), "build"], {
    cwd: folder,
    stdio: "pipe",
    encoding: "utf8",
  });
  built.set(key, folder);
  return folder;
}
