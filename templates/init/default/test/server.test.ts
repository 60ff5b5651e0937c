import { expect, onTestFinished, test } from "vitest";
import { createTestClient } from "../src/generated/testing.js";

async function connect(options?: Parameters<typeof createTestClient>[0]) {
  const client = await createTestClient(options);
  onTestFinished(() => client.close());
  return client;
}

test("a new note can be found, read and summarized", async () => {
  const client = await connect({ scopes: ["notes:write"] });
  const { output: note } = await client.callTool("create_note", { title: "Shopping", text: "Rye bread" });

  expect((await client.callTool("search_notes", { query: "bread" })).output.notes).toEqual([note]);
  expect((await client.readResource("note", { id: note.id })).text).toBe("# Shopping\n\nRye bread");
  expect((await client.getPrompt("summarize-note", { id: note.id })).text).toContain("Rye bread");
});

test("writing needs its scope", async () => {
  const client = await connect();
  await expect(client.callTool("create_note", { title: "A", text: "B" })).rejects.toThrow("notes:write");
});

test("a note is deleted only once the user agrees", async () => {
  const hesitant = await connect({ scopes: ["notes:write"], confirm: false });
  await expect(hesitant.callTool("delete_note", { id: 1 })).rejects.toThrow();
  expect(hesitant.questions).toEqual(["Delete note 1?"]);

  const sure = await hesitant.as({ scopes: ["notes:write"], confirm: true });
  expect((await sure.callTool("delete_note", { id: 1 })).text).toBe("Deleted note 1.");
});
