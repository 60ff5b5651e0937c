import type { ManifestModel } from "../model/server.js";

export async function scaffold(_model: ManifestModel, _from?: string): Promise<Map<string, string | Uint8Array>> {
  return new Map();
}
