import { randomUUID } from "node:crypto";
import type { CreateBookmarkTool } from "../generated/index.js";

const handler: CreateBookmarkTool = ({ url, title }, ctx) => {
  const bookmark = { id: randomUUID(), url, title };
  ctx.app.shelfOf(ctx.auth).set(bookmark.id, bookmark);
  return bookmark;
};

export default handler;
