import { expect, test } from "vitest";
import { openapi } from "../import/support.js";
import { CLI, HEADER, makeProject, mcpgen, run } from "../support/project.js";

const folder = makeProject({
  "mcpgen.yaml": `${HEADER}resources:\n  guide:\n    uri: docs://guide\n    description: The guide.\n    text: Hello\n`,
  "api.json": JSON.stringify(openapi({ "/orders": { get: {} } })),
});
const ERASED = "\x1b[1G\x1b[0K";

// util-linux's `script` gives the command a real terminal.
test.skipIf(process.platform !== "linux").for([
  ["build", "Bundling…", "Built"],
  ["lint", "Checking the design…", "missing-mime-type"],
  ["lint absent.yaml", "Reading…", "error"],
  ["import api.json --out shop", "pass 1…", "Wrote"],
])("on a terminal, %s shows its steps and erases them before it prints", async ([args, lastStep, output]) => {
  const env = { TERM: "xterm", NODE: process.execPath, CLI };
  const { stdout } = await run("script", ["-qec", `"$NODE" "$CLI" ${args}`, "/dev/null"], { cwd: folder, env });
  const shown = stdout.split(ERASED);
  expect(shown.at(-2)).toContain(lastStep);
  expect(shown.at(-1)).toContain(output);
});

test("a pipe gets no progress", async () => {
  expect((await mcpgen(["build"], folder)).stderr).toBe("");
});
