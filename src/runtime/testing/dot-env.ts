import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";

/** The variables in a project's `.env`, if it has one. */
export function readDotEnv(root: string): Record<string, string> {
  const file = join(root, ".env");
  // The decoder drops a byte order mark, which would otherwise become part of the first name.
  return existsSync(file) ? (parseEnv(new TextDecoder().decode(readFileSync(file))) as Record<string, string>) : {};
}
