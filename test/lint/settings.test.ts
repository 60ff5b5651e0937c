import { expect, test } from "vitest";
import { lintManifest } from "./support.js";

const note = { description: "Save a note for later.", effect: "create" };
const found = async (manifest) => (await lintManifest(manifest)).map(({ rule, severity }) => `${severity} ${rule}`);
const waiving = (allow, more = {}) => ({ tools: { create_note: { ...note, ...more, allow } } });

test.each([
  ["a reason waives the rule", waiving({ "write-without-scopes": "One user." }), []],
  [
    "a blank one does not",
    waiving({ "write-without-scopes": " " }),
    ["warning write-without-scopes", "error invalid-waiver"],
  ],
  [
    "nor does a misspelt id",
    waiving({ "write-without-scope": "One user." }),
    ["warning write-without-scopes", "error invalid-waiver"],
  ],
  [
    "an unused one is reported",
    waiving({ "write-without-scopes": "One user." }, { scopes: ["a"] }),
    ["warning unused-waiver"],
  ],
  [
    "a structural rule stands",
    waiving({ "unknown-resource": "Soon." }, { scopes: ["a"], links: ["x"] }),
    ["error unknown-resource", "error invalid-waiver"],
  ],
])("waivers: %s", async (_title, manifest, expected) => {
  expect(await found(manifest)).toEqual(expected);
});

test("a waiver covers only its own capability", async () => {
  const { tools } = waiving({ "write-without-scopes": "One user." });
  const diagnostics = await lintManifest({ tools: { ...tools, create_task: note } });
  expect(diagnostics.map(({ subject }) => subject.name)).toEqual(["create_task"]);
});

test.each([
  ["error", ["error write-without-scopes"]],
  ["info", ["info write-without-scopes"]],
  ["off", []],
])("lint.rules sets a rule to %s", async (setting, expected) => {
  const lint = { rules: { "write-without-scopes": setting } };
  expect(await found({ lint, tools: { create_note: note } })).toEqual(expected);
});

test("lint.rules cannot turn a structural rule off", async () => {
  const tools = { create_note: { ...note, scopes: ["a"], links: ["x"] } };
  expect(await found({ lint: { rules: { "unknown-resource": "off" } }, tools })).toEqual([
    "error invalid-waiver",
    "error unknown-resource",
  ]);
});
