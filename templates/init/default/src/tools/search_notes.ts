import type { SearchNotesTool } from "../generated/index.js";

const handler: SearchNotesTool = ({ query }, ctx) => ({ notes: ctx.app.notebook.search(query) });

export default handler;
