import type { SearchBookmarksTool } from "../generated/index.js";

const handler: SearchBookmarksTool = ({ query }, ctx) => {
  const wanted = query.toLowerCase();
  const all = [...ctx.app.shelfOf(ctx.auth).values()];
  return { bookmarks: all.filter(({ url, title }) => `${url}\n${title}`.toLowerCase().includes(wanted)) };
};

export default handler;
