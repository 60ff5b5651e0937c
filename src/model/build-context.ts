import type { Files } from "../manifest/files.js";
import type { Problems } from "../manifest/problems.js";
import type { Project } from "./server.js";
import type { WireSchemas } from "./wire-schemas.js";

/** What each part of the model is built with. */
export interface BuildContext {
  project: Project;
  schemas: WireSchemas;
  files: Files;
  problems: Problems;
}
