import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../package.js";

/** mcpgen's own runtime sources, by their path below src/runtime, without the folders named in `leftOut`. */
export function runtimeFiles(leftOut: string[]): [string, string][] {
  const folder = join(PACKAGE_ROOT, "src", "runtime");
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path.endsWith(".ts") && !leftOut.some((name) => path.startsWith(`${name}/`)))
    .sort()
    .map((path) => [path, readFileSync(join(folder, path), "utf8")]);
}
