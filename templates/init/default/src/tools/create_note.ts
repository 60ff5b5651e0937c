import type { CreateNoteTool } from "../generated/index.js";

const handler: CreateNoteTool = ({ title, text }, ctx) => ctx.app.notebook.add(title, text);

export default handler;
