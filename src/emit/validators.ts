// generated/validators.js and its .d.ts. Ajv's output is not strict TypeScript, so this one file is JavaScript.
import { createHash } from "node:crypto";
import formatsSource from "#prebuilt/formats-source";
import { UsageError } from "../diagnostics/usage-error.js";
import { locate } from "../manifest/source.js";
import { isRecord, type JsonSchema, mapSubschemas, schemaOrigins } from "../model/schema.js";
import { COPY_JSON, CopierWriter } from "./copiers.js";
import { Code } from "./escape.js";
import { render } from "./render.js";

/** Compiled validators by the hash of their schema. Compiling is the slowest part of a large build. */
export type ValidatorCache = Record<string, string>;

/** Prose, which no check depends on, and keywords to which Ajv gives a meaning that JSON Schema does not. */
const IGNORED_KEYWORDS = ["description", "title", "examples", "$comment", "deprecated", "$async", "id", "nullable"];

function essentials(schema: JsonSchema): JsonSchema {
  const kept: JsonSchema = {};
  for (const keyword in schema) if (!IGNORED_KEYWORDS.includes(keyword)) kept[keyword] = schema[keyword];
  return mapSubschemas(kept, (child) => (isRecord(child) ? essentials(child) : child));
}

/** Hands out references into validators.js while the catalog is written, and then writes that file. */
export class Validators {
  readonly #checks = new Map<string, { schema: JsonSchema; useDefaults: boolean; original: JsonSchema }>();
  readonly #exports = new Map<string, { code: string; type: "Validator" | "Output" }>();

  /** A validator that fills in defaults. */
  input(name: string, schema: JsonSchema): Code {
    return this.#export(name, this.#check(schema, true), "Validator");
  }

  /** `isRaw`: plain JSON Schema, whose values are sent as the handler gives them. */
  output(name: string, schema: JsonSchema, isRaw: boolean): Code {
    const copy = isRaw ? COPY_JSON : new CopierWriter(schema, (part) => this.#check(part, false)).write();
    return this.#export(name, `{ copy: ${copy}, validate: ${this.#check(schema, false)} }`, "Output");
  }

  async emit(cache: ValidatorCache): Promise<{ code: string; declarations: string; cache: ValidatorCache }> {
    const isCached = [...this.#checks.keys()].every((id) => id in cache);
    const compile = isCached ? undefined : (await import("./compile-validator.js")).compileValidator;
    const compiled: ValidatorCache = {};
    for (const [id, { schema, useDefaults, original }] of this.#checks) {
      try {
        compiled[id] = cache[id] ?? compile?.(schema, useDefaults) ?? "";
      } catch (error) {
        const place = schemaOrigins.get(original)?.place;
        const where = place && locate(place);
        throw new UsageError(
          `The schema${where ? ` at ${where.file}:${where.line}` : ""} cannot be compiled: ${(error as Error).message}`,
        );
      }
    }
    const data = {
      formats: Object.values(compiled).some((code) => / = formats[.[]/.test(code)) ? formatsSource : "",
      checks: Object.entries(compiled).map(([id, code]) => ({ id, code })),
      exports: Array.from(this.#exports, ([name, entry]) => ({ name, ...entry })),
      hasOutputs: [...this.#exports.values()].some(({ type }) => type === "Output"),
    };
    return {
      code: render("generated/validators.js", data),
      declarations: render("generated/validators.d.ts", data),
      cache: compiled,
    };
  }

  #check(original: JsonSchema, fillsDefaults: boolean): string {
    const schema = essentials(original);
    const text = JSON.stringify(schema);
    const useDefaults = fillsDefaults && text.includes('"default":');
    const id = `check_${createHash("sha256").update(`${useDefaults}${text}`).digest("hex").slice(0, 16)}`;
    this.#checks.set(id, { schema, useDefaults, original });
    return id;
  }

  #export(preferred: string, code: string, type: "Validator" | "Output"): Code {
    let name = preferred;
    while (this.#exports.has(name)) name += "_";
    this.#exports.set(name, { code, type });
    return new Code(`validators.${name}`);
  }
}
