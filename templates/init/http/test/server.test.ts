import { expect, onTestFinished, test } from "vitest";
import { createHandler } from "../src/generated/handler.js";
import { createTestClient } from "../src/generated/testing.js";

const PAGE = { url: "https://example.com/", title: "Example" };

test("one user cannot see or delete another's bookmarks", async () => {
  const owner = await createTestClient({ subject: "owner", scopes: ["bookmarks:write"] });
  onTestFinished(() => owner.close());
  const other = await owner.as({ subject: "other", scopes: ["bookmarks:write"], confirm: true });
  const { output: saved } = await owner.callTool("create_bookmark", PAGE);

  expect((await other.callTool("search_bookmarks", { query: "example" })).output.bookmarks).toEqual([]);
  await expect(other.callTool("delete_bookmark", { id: saved.id })).rejects.toThrow("no bookmark");
  expect(JSON.parse((await owner.readResource("bookmarks")).text)).toEqual([saved]);
});

test("a request without a token is refused", async () => {
  const tokens = { "a-token-for-this-test-only": { subject: "owner", scopes: [] } };
  const handler = createHandler({ env: { MCP_TOKENS: JSON.stringify(tokens) } });
  onTestFinished(() => handler.close());
  const response = await handler.fetch(new Request("http://localhost/mcp", { method: "POST" }));
  expect(response.status).toBe(401);
});
