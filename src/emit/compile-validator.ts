// One schema into the body of a function that returns its validator, by Ajv's standalone output.
import { Ajv, type Options } from "ajv";
import { _, Ajv2020 } from "ajv/dist/2020.js";
import { ValueScope } from "ajv/dist/compile/codegen/index.js";
import standalone from "ajv/dist/standalone/index.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import type { JsonSchema } from "../model/schema.js";

const OPTIONS: Options = {
  allErrors: true,
  ownProperties: true,
  // The runtime words its own messages, and lint has checked the schema.
  messages: false,
  validateSchema: false,
  meta: false,
  strict: false,
  strictNumbers: true,
  logger: false,
  formats: fullFormats,
  // Only the source is wanted, so `process` spares V8 from compiling it here.
  code: { source: true, esm: true, optimize: false, formats: _`formats`, process: () => "return function () {}" },
};

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;

/** Matches strings too, so that no rewrite can reach into the manifest's text. */
const REWRITES = new RegExp(
  [
    String.raw`require\("ajv/dist/runtime/(?<helper>\w+)"\)\.default`,
    String.raw`if\(vErrors === null\)\{vErrors = \[(?<issue>err\d+)\];\}else \{vErrors\.push\(\k<issue>\);\}`,
    String.raw`vErrors\.concat\((?<more>[\w.]+)\)`,
    String.raw`if\((?<data>data\d*)\.(?<inherited>${Object.getOwnPropertyNames(Object.prototype).join("|")}) === undefined\)(?=\{\k<data>\.\k<inherited> = )`,
    String.raw`/\*# sourceURL=${STRING} \*/`,
    STRING,
  ].join("|"),
  "g",
);

function rewrite(code: string): string {
  return code.replace(REWRITES, (match, ...rest) => {
    if (match.startsWith('"')) return match;
    const { helper, issue, more, data, inherited } = rest.at(-1);
    if (helper) return `helpers.${helper}`;
    if (issue) return `(vErrors ??= []).push(${issue});`;
    // Concatenating for each faulty item of a long list takes quadratic time.
    if (more) return `helpers.append(vErrors, ${more})`;
    // A field called `constructor` gets its default like any other.
    if (inherited) return `if(!Object.hasOwn(${data}, "${inherited}"))`;
    // What is left is a comment, which an `$id` could end.
    return "";
  });
}

const compilers = new Map<string, Ajv | Ajv2020>();

/** Making an instance takes half as long as a compile, so each is kept, and made to forget its schemas and names. */
function blankCompiler(isDraft7: boolean, useDefaults: boolean): Ajv | Ajv2020 {
  const key = `${isDraft7} ${useDefaults}`;
  const ajv = compilers.get(key) ?? new (isDraft7 ? Ajv : Ajv2020)({ ...OPTIONS, useDefaults });
  compilers.set(key, ajv);
  return Object.assign(ajv.removeSchema(), { scope: new ValueScope({ ...ajv.scope.opts, scope: {} }) });
}

/** The code for one schema never depends on the others. */
export function compileValidator(schema: JsonSchema, useDefaults: boolean): string {
  const { $schema, ...body } = schema;
  const ajv = blankCompiler(/draft-0[467]/.test(String($schema)), useDefaults);
  // Keeping track of what has been evaluated makes every validator longer, and few schemas ask.
  const isTracked = /"(unevaluated|\$dynamic|\$recursive)/.test(JSON.stringify(body));
  if (ajv instanceof Ajv2020) Object.assign(ajv.opts, { unevaluated: isTracked, dynamicRef: isTracked });
  const module = standalone.default(ajv, ajv.compile(body));
  const [opening, name] = /^"use strict";export const validate = (\w+);export default \w+;/.exec(
    module,
  ) as RegExpExecArray;
  return `${rewrite(module.slice(opening.length))}return ${name};`;
}
