import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lint } from "../../src/lint/engine.js";
import { loadBody, tool } from "../manifest/support.js";
import { connect } from "../support/clients.js";
import { buildProject, HEADER } from "../support/project.js";

const TYPES = `types:
  Pin: { type: string, secret: true }
  Pins: { anyOf: [Pin, "Pins[]"] }
  Tree: { fields: { pin: Pin, children?: "Tree[]" } }
  Vault: { additionalProperties: Pin }
`;

test("a secret stays out of the audit log, wherever it is declared", async () => {
  const folder = await buildProject({
    "mcpgen.yaml": `${HEADER}${TYPES}tools:
  create_card:
    effect: create
    handler: src/ok.ts
    input: { label: string, properties: "Pin[]", nested: Pins, tree: Tree, vault: Vault }
  create_key:
    effect: create
    handler: src/ok.ts
    inputSchema:
      type: object
      properties: { label: { type: string }, direct: { type: string, secret: true }, linked: { $ref: "#/$defs/Pin" } }
      $defs: { Pin: { type: string, secret: true } }
`,
    "src/ok.ts": 'export default () => "ok";\n',
  });
  const file = join(folder, "audit.log");
  const client = await connect(folder, { env: { MCP_AUDIT_FILE: file } });
  const tree = { pin: "hush-1", children: [{ pin: "hush-2" }] };
  const card = { label: "plain-1", properties: ["hush-3"], nested: [["hush-4"]], tree, vault: { any: "hush-5" } };
  await client.callTool({ name: "create_card", arguments: card });
  await client.callTool({ name: "create_key", arguments: { label: "plain-2", direct: "hush-6", linked: "hush-7" } });
  expect(readFileSync(file, "utf8")).toMatch(/plain-1.*plain-2/s);
  expect(readFileSync(file, "utf8")).not.toContain("hush");
});

test("a secret field of an output stays out of the log", async () => {
  const folder = await buildProject({
    "mcpgen.yaml": `${HEADER}${TYPES}${tool("output: { label: string, code: Pin }")}`,
    "src/tools/t.ts": `export default (_input, ctx) => {
  const card = { label: "plain", code: "hush" };
  ctx.log.info("found", card);
  return card;
};`,
  });
  const client = await connect(folder);
  expect((await client.callTool({ name: "t" })).structuredContent).toEqual({ label: "plain", code: "hush" });
  await expect.poll(() => client.stderr()).toContain("plain");
  expect(client.stderr()).not.toContain("hush");
});

test("a question cannot show a recursive type that holds a secret", async () => {
  const found = await lint(loadBody(TYPES + tool("confirm: Use {{tree}}?\ninput: { tree: Tree }")));
  expect(found.map(({ rule }) => rule)).toContain("secret-in-text");
});

test("an input that is itself a map of secrets is refused", () => {
  expect(loadBody(TYPES + tool("input: Vault")).diagnostics).toMatchObject([
    { message: expect.stringContaining("any name") },
  ]);
});
