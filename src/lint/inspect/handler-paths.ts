import { join } from "node:path";
import { handlerPath } from "../../model/names.js";
import type { Capability, ServerModel } from "../../model/server.js";

/** Whether the manifest puts a handler somewhere other than its default place. */
export function hasOwnHandlerPath({ project }: ServerModel, { handler, kind, name }: Capability): boolean {
  return !!project && !!handler && handler.file !== join(project.sourceDir, handlerPath(kind, name));
}
