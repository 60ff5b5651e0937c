// Results that are slow to work out, kept between runs. A cache that is missing or unusable only costs time.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import buildId from "#prebuilt/build-id";

function cacheFile(root: string, name: string): string {
  return join(root, "node_modules", ".cache", "mcpgen", `${name}.json`);
}

export function readCache<T>(root: string, name: string): T | undefined {
  try {
    const saved = JSON.parse(readFileSync(cacheFile(root, name), "utf8"));
    return saved.buildId === buildId && saved.root === root ? saved.value : undefined;
  } catch {
    return undefined;
  }
}

export function writeCache(root: string, name: string, value: unknown): void {
  if (!existsSync(join(root, "node_modules"))) return;
  const file = cacheFile(root, name);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.${process.pid}`, JSON.stringify({ buildId, root, value }));
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // node_modules may be read-only.
  }
}
