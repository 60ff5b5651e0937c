import { type DeleteBookmarkTool, PublicError } from "../generated/index.js";

const handler: DeleteBookmarkTool = ({ id }, ctx) => {
  if (!ctx.app.shelfOf(ctx.auth).delete(id)) throw new PublicError(`You have no bookmark ${id}.`);
  return `Deleted bookmark ${id}.`;
};

export default handler;
