import type { ServerModel } from "../model/server.js";
import type { HandlerAnalysis } from "./facts.js";

export type { HandlerAnalysis };

export async function analyzeHandlers(_model: ServerModel): Promise<HandlerAnalysis> {
  return { files: {}, orphans: [] };
}
