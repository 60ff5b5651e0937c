import { expect, test } from "vitest";
import { CLI, HEADER, makeFolder, mcpgen, REPO, run } from "../support/project.js";

const COMMANDS = ["init", "lint", "build", "dev", "rename", "import", "diff", "export"];
const faulty = (count) => `${HEADER}tools:\n${Array.from({ length: count }, (_, n) => `  t${n}: {}\n`).join("")}`;

test.each(COMMANDS)("%s --help has examples", async (command) => {
  const { status, stdout } = await mcpgen([command, "--help"], REPO);
  expect([status, stdout]).toEqual([0, expect.stringMatching(new RegExp(`Examples:\\s+mcpgen ${command}`))]);
});

test.each([
  [["biuld"], "Did you mean build?"],
  [["lint", "--stirct"], "Did you mean --strict?"],
  [["init", "--template", "htp"], "minimal, http"],
  [["lint", "nothing.yaml"], "no such file"],
  [[], "Usage: mcpgen"],
])("%j is wrong usage, and says what would be right", async (args, words) => {
  const { status, stdout, stderr } = await mcpgen(args, makeFolder());
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining(words)]);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test.each([
  [{ NO_COLOR: "", FORCE_COLOR: "1" }, true],
  [{ NO_COLOR: "1", FORCE_COLOR: "1" }, false],
  [{ NO_COLOR: "", FORCE_COLOR: "", CI: "true" }, false],
  [{ NO_COLOR: "", FORCE_COLOR: "0", CI: "" }, false],
])("in a pipe with %j, colour is %s", async (env, hasColour) => {
  const { stdout } = await mcpgen(["lint"], makeFolder({ "mcpgen.yaml": faulty(1) }), { env });
  expect(stdout.includes("\x1b[")).toBe(hasColour);
});

test("a reader that leaves early causes no complaint, and the exit status stands", async () => {
  const cwd = makeFolder({ "mcpgen.yaml": faulty(1000) });
  const script = '"$0" "$1" lint | head -1';
  const { status, stderr } = await run("bash", ["-o", "pipefail", "-c", script, process.execPath, CLI], { cwd });
  expect([status, stderr]).toEqual([1, ""]);
});
