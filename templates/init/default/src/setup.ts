import type { SetupContext } from "./generated/index.js";
import { Notebook } from "./notebook.js";

// Runs once, before the first request. Open connections here: handlers get what it returns as `ctx.app`.
export default async function setup(_ctx: SetupContext) {
  const notebook = new Notebook();
  notebook.add("Welcome", "Edit mcpgen.yaml, then run `npm run build`.");
  return { notebook };
}
