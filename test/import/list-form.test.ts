import { expect, test } from "vitest";
import { built, importSource, runImport } from "./support.js";

const LISTS = `# The shop's server.
name: shop
version: 1.0

tools:
  # Used by support.
  - name: get_order
    description: Get one order. # and only one
    parameters:
      - name: id
        type: string
        required: true
      - name: verbose
        type: boolean

  - name: delete_order
    description: Delete one order.
    input:
      type: object
      properties:
        id: { type: string }

resources:
  - name: item
    uriTemplate: shop://items/{id}

prompts:
  - name: review
    arguments:
      - name: tone
        description: How to say it
`;

test("lists become maps, and comments stay", async () => {
  const { text } = await built(importSource(LISTS));
  expect(text).toBe(`# The shop's server.
mcpgen: 1
server:
  name: shop
  version: "1.0"

tools:
  # Used by support.
  get_order:
    description: Get one order. # and only one
    effect: read
    input:
      id:
        type: string
      verbose?:
        type: boolean

  delete_order:
    description: Delete one order.
    effect: delete
    inputSchema:
      type: object
      properties:
        id: {type: string}

resources:
  item:
    uri: shop://items/{id}

prompts:
  review:
    arguments:
      tone?:
        type: string
        description: How to say it
`);
});

test.for(["\r\n", "\r"])("lines may end in %j", async (ending) => {
  expect((await importSource(LISTS.replaceAll("\n", ending))).text).toContain("  # Used by support.\n  get_order:\n");
});

test("what is wrong in another way is kept, and reported", async () => {
  const { status, stdout, text } = await importSource(
    "mcpgen: 1\ntools:\n  - name: get_b\n    efect: read\n  - name: get_a\n  - name: get_a\n",
  );
  expect(status).toBe(1);
  expect(text).toContain("efect: read");
  expect(stdout).toMatch(/mcpgen\.yaml:\d+:\d+ error .*efect/);
  expect(stdout).toContain("`get_a` is given twice");
});

test("mcpgen.yaml itself is not converted in place", async () => {
  const { status, stderr } = await runImport(["mcpgen.yaml"], { "mcpgen.yaml": LISTS });
  expect(status).toBe(2);
  expect(stderr).toContain("give it another name");
});
