import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HEADER, makeFolder, mcpgen } from "../support/project.js";
import { tool } from "./support.js";

const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
const types = (count, body) => `types:\n${lines(count, (n) => `  T${n}: ${body(`T${n + 1}`)}`)}  T${count}: string\n`;

test.each([
  [
    "aliases of aliases",
    `x-0: &a0 [a, a]\n${lines(40, (n) => `x-${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`,
    "Aliases expand to more than",
  ],
  ["200 levels of YAML", `x-deep: ${"[".repeat(200)}${"]".repeat(200)}\n`, "more than 128 levels"],
  ["100,000 levels of YAML", `x-deep: ${"[".repeat(100_000)}${"]".repeat(100_000)}\n`, "nested"],
  ["an alias of its own parent", "x-loop: &loop [*loop]\n", "no anchor"],
  ["types that double 40 times", types(40, (next) => `{ fields: { a: ${next}, b: ${next} } }`), "parts"],
  ["types nested 100 deep", types(100, (next) => `{ fields: { a: ${next} } }`), "levels deep"],
  ["a chain of 20,000 names", types(20_000, (next) => next), "named types each use the next"],
  ["a list of 400 dimensions", tool(`output: string${"[]".repeat(400)}`), "levels deep"],
])("%s: refused, with the limit and no stack trace", async (_, body, words) => {
  const { status, stdout, stderr } = await mcpgen(["build"], makeFolder({ "mcpgen.yaml": HEADER + body }));
  expect([status, stderr]).toEqual([1, ""]);
  expect(stdout).toContain(words);
  expect(stdout.length).toBeLessThan(2000);
});

test("a file past the size limit is refused unread", async () => {
  const folder = makeFolder({ "mcpgen.yaml": HEADER });
  truncateSync(join(folder, "mcpgen.yaml"), 65 * 2 ** 20);
  expect(await mcpgen(["lint"], folder)).toMatchObject({ status: 2, stderr: expect.stringContaining("64 MB") });
});
