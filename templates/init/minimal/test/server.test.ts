import { expect, onTestFinished, test } from "vitest";
import { createTestClient } from "../src/generated/testing.js";

test("punctuation is no word", async () => {
  const client = await createTestClient();
  onTestFinished(() => client.close());
  const { output } = await client.callTool("count_words", { text: "Hello - world!" });
  expect(output.words).toBe(2);
});
