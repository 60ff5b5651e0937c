// What a handler gives is checked before it is sent: a client would reject a malformed result without telling the
// server, and would wait for good for one that JSON cannot hold.
import { type ContentBlock, isSpecType } from "@modelcontextprotocol/server";
import type { Content } from "../handlers.js";

const BLOCK_TYPES = new Set(["text", "image", "audio", "resource", "resource_link"]);

type Checked = "ContentBlock" | "Role" | "Prompt" | "Resource" | "ResourceContents";

export function sendable<Value>(type: Checked, value: Value): Value {
  if (!isSpecType[type](value)) throw new TypeError(`The result holds a ${type} that is not as the protocol has it.`);
  // Throws at a bigint or a cycle. Text is skipped, as it may be long.
  JSON.stringify(value, (_key, part: unknown) => (typeof part === "string" ? undefined : part));
  return value;
}

export function toBlock(content: Content): ContentBlock {
  if (typeof content === "string") return { type: "text", text: content };
  if (BLOCK_TYPES.has(content?.type)) return sendable("ContentBlock", content);
  throw new TypeError("The handler must return text or content blocks. To return data from a tool, declare `output`.");
}
