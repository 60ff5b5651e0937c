// Runs bundled CommonJS from V8's code cache, which spares parsing and compiling it. Node 20 has no switch for that.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";

export interface CachedScript<Exports> {
  exports: Exports;
  /** Whether a cache was there, and V8 took it. */
  wasCached: boolean;
  /** A cache of all that has been compiled so far. */
  createCache(): Buffer;
}

/** V8 checks a cache against the length of its source only, so `stem` must change whenever the source does. */
export function cachePath(stem: string): string {
  return `${stem}-${process.version}-${process.platform}-${process.arch}.v8`;
}

export function runCached<Exports>(
  filename: string,
  cacheFile: string,
  source: string = readFileSync(filename, "utf8"),
): CachedScript<Exports> {
  const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
  const script = new Script(`(function (module, require, __filename) {${source}\n})`, { filename, cachedData });
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, createRequire(filename), filename);
  return {
    exports: module.exports,
    wasCached: script.cachedDataRejected === false,
    createCache: () => script.createCachedData(),
  };
}
