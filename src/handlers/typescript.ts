import { createRequire } from "node:module";
import type { ts as Ts } from "ts-morph";

export type { Ts };

/** ts-morph's compiler. `import` would first scan the whole package for export names, which costs half as much again. */
export const ts: typeof Ts = createRequire(import.meta.url)("ts-morph").ts;
