import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { ServerModel } from "./server.js";

/** A model with what was wrong in its source. Faulty parts are left out, so that lint can still check the rest. */
export interface Loaded<Model extends ServerModel = ServerModel> {
  /** Absent when the file could not be parsed at all. */
  model?: Model;
  diagnostics: Diagnostic[];
}
