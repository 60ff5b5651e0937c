import { expect, test } from "vitest";
import { input, tool } from "../manifest/support.js";
import { lintManifest, only } from "./support.js";

test.each([
  [input('a: { type: "string[]", pattern: ^a }'), "under `items`"],
  [input("a: { type: string, minimum: 3 }"), "only a value of type number"],
  [input("a: { properties: { b?: string } }"), "part of the name"],
  [input("a: { title: string }"), "Put `fields:` above"],
  [tool("inputSchema: { type: object, properties: { a: { type: string, nullable: true } } }"), "still refused"],
])("%j is valid, but not what was meant", async (manifest, words) => {
  const found = only("ignored-keyword", await lintManifest(manifest));
  expect(found.map(({ message, hint }) => `${message} ${hint}`)).toEqual([expect.stringContaining(words)]);
});

test("a keyword for any one of a field's types is in its place", async () => {
  const manifest = input("a: { type: [integer, string], minimum: 1, minLength: 1 }");
  expect(only("ignored-keyword", await lintManifest(manifest))).toEqual([]);
});

test("a secret's default is a credential in the manifest", async () => {
  const found = await lintManifest("env:\n  KEY: { type: string, secret: true, default: abc }");
  expect(only("exposed-credential", found)).toHaveLength(1);
});

test("an enum beside a list's type is sent to its items", async () => {
  const [found] = only("enum-type-mismatch", await lintManifest(input('a: { type: "string[]", enum: [red] }')));
  expect(found.hint).toContain("under `items`");
});
