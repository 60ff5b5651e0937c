import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { makeFolder, mcpgen } from "../support/project.js";
import { importSource, jsonContent, openapi, runImport, startApi } from "./support.js";

const SHOP = openapi({
  "/orders": {
    get: { operationId: "listOrders", tags: ["Orders"] },
    post: { operationId: "createOrder", tags: ["Orders"] },
  },
  "/orders/{id}/notes": { get: { operationId: "listNotes", tags: ["Notes"] } },
  "/ordersheet": { get: { operationId: "getSheet" } },
});
const posting = (schema) => ({ post: { requestBody: jsonContent(schema) } });

test("in an empty folder, it writes the manifest alone and says how to run it", async () => {
  const folder = makeFolder({ "api.json": JSON.stringify(SHOP) });
  const { status, stdout } = await mcpgen(["import", "api.json", "--out", "my shop", "--name", "store"], folder);
  expect(status).toBe(0);
  expect(stdout).toContain("Wrote my shop/mcpgen.yaml: 4 tools");
  expect(stdout).toContain(
    '  cd "my shop"\n  mcpgen build\n  npm install\n  npm run build\n  STORE_BASE_URL=... node dist/server.js',
  );
});

test.for(["mcpgen.yaml", "mcpgen.yml"])("it never overwrites or doubles %s", async (name) => {
  const { status, stderr, folder } = await runImport(["api.json"], {
    "api.json": JSON.stringify(SHOP),
    [name]: "mine",
  });
  expect([status, readFileSync(join(folder, name), "utf8")]).toEqual([2, "mine"]);
  expect(stderr).toContain(`${name} is in the way`);
});

test.for([
  ["--tag orders", ["listOrders", "createOrder"]],
  ["--tag Orders --tag Notes --method get", ["listOrders", "listNotes"]],
  ["--path /orders", ["listOrders", "createOrder", "listNotes"]],
  ["--path /*/{order}/notes", ["listNotes"]],
])("%s", async ([args, names]) => {
  expect(Object.keys((await importSource(SHOP, args.split(" "))).manifest.tools)).toEqual(names);
});

test("a file gives the same manifest however it was saved", async () => {
  const yaml = stringify(SHOP);
  const forms = [
    SHOP,
    `\uFEFF${JSON.stringify(SHOP, null, "\t")}`,
    yaml,
    `\uFEFF---\n${yaml}`.replaceAll("\n", "\r\n"),
  ];
  const [first, ...rest] = await Promise.all(forms.map((form) => importSource(form)));
  expect(rest.map(({ text }) => text)).toEqual(rest.map(() => first.text));
  expect(first.text).toContain("listOrders");
});

test("a listing may be a whole response", async () => {
  const tools = [{ name: "get_time", inputSchema: { type: "object" } }];
  expect((await importSource({ jsonrpc: "2.0", id: 1, result: { tools } })).manifest.tools).toHaveProperty("get_time");
});

describe("references", () => {
  test("reach other files in the document's folder, and nothing else", async () => {
    const remote = await startApi();
    const paths = {
      "/near": posting({ $ref: "parts/pet.yaml#/Pet" }),
      "/remote": posting({ $ref: `${remote.url}/pet.json` }),
      "/onward": posting({ $ref: "parts/pet.yaml#/Onward" }),
      "/outside": posting({ $ref: "../private.json" }),
      "/missing": posting({ $ref: "#/nowhere" }),
    };
    const { manifest, stdout } = await runImport(["api/api.json"], {
      "api/api.json": JSON.stringify(openapi(paths)),
      "api/parts/pet.yaml": `Pet: { properties: { name: { $ref: ../name.yaml } } }\nOnward: { $ref: "${remote.url}/x" }`,
      "api/name.yaml": "type: string",
      "private.json": "{}",
    });
    expect(Object.keys(manifest.tools)).toEqual(["post_near"]);
    expect(manifest.tools.post_near.input).toEqual({ "name?": "string" });
    expect(stdout.match(/remote references are not followed/g)).toHaveLength(2);
    expect(stdout).toMatch(/POST \/outside: .*only files within the document's folder/);
    expect(stdout).toMatch(/POST \/missing: .*the document lacks/);
    expect(remote.requests).toEqual([]);
  });

  test("that expand past the limit cost only their own operation", async () => {
    const ref = (level) => ({ $ref: `#/components/schemas/T${level}` });
    const levels = Array.from({ length: 40 }, (_, level) => [
      `T${level}`,
      { properties: { a: ref(level + 1), b: ref(level + 1) } },
    ]);
    const schemas = { ...Object.fromEntries(levels), T40: { type: "string" } };
    const { status, manifest, stdout } = await importSource(
      openapi({ "/huge": posting(ref(0)), "/small": posting(ref(38)) }, { components: { schemas } }),
    );
    expect([status, Object.keys(manifest.tools)]).toEqual([0, ["post_small"]]);
    expect(stdout).toMatch(/tool post_huge: With named types inlined/);
  });
});

const aliases = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");
test.for([
  ["an unknown tag", SHOP, ["--tag", "Order"], "Did you mean `Orders`?"],
  ["filters that nothing meets", SHOP, ["--tag", "Notes", "--method", "post"], "all of these filters"],
  ["a base URL with no scheme", SHOP, ["--base-url", "api.example.com"], "--base-url takes"],
  ["a filter on a listing", { tools: [] }, ["--tag", "a"], "--tag goes with an OpenAPI document"],
  ["another version", { swagger: "1.2" }, [], 'version is "1.2"'],
  ["broken YAML", "openapi: 3.0.0\npaths:\n\t/a: {}", [], "source.txt:3:1"],
  ["a broken listing", '{ "tools": [\n{ "name": }] }', [], "source.txt:2:11"],
  ["a Markdown fence", "```yaml\nopenapi: 3.0.0\n```", [], "Markdown fence"],
  ["a comment in JSON", '// Saved today\n{\n  "openapi": "3.0.0"\n}', [], "JSON has no comments"],
  ["a no-break space", "openapi:\u00a03.0.0\npaths: {}", [], "no-break"],
  ["an anchor on a name", "tools:\n  - name: &n get_a\n    title: *n", [], "Cannot convert source.txt"],
  ["an empty file", "", [], "source.txt"],
  ["other data", { hello: 1 }, [], "holds nothing that import knows"],
  ["a manifest", "mcpgen: 1", [], "is a manifest already"],
  ["aliases without end", `openapi: 3.0.0\na0: &a0 []\n${aliases}`, [], "over the limit"],
  ["nesting without end", `${'{"a":'.repeat(9000)}1${"}".repeat(9000)}`, [], "limit of 200 levels"],
])("%s is refused in words", async ([, source, args, message]) => {
  const { status, stderr, folder } = await importSource(source, args);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain("    at ");
  expect([status, existsSync(join(folder, "mcpgen.yaml"))]).toEqual([2, false]);
});

test("with nothing to import, nothing is written", async () => {
  const { status, stdout, folder } = await importSource(openapi({ "/a": { trace: {} } }));
  expect([status, existsSync(join(folder, "mcpgen.yaml"))]).toEqual([1, false]);
  expect(stdout).toContain("TRACE /a: ");
});
