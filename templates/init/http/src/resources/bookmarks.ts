import type { BookmarksResource } from "../generated/index.js";

const handler: BookmarksResource = (_params, ctx) => [...ctx.app.shelfOf(ctx.auth).values()];

export default handler;
