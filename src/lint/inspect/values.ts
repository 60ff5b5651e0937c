// Checks values against schemas with an interpreter: compiling with Ajv would cost more than the rest of lint.
import { type OutputUnit, type Schema, Validator } from "@cfworker/json-schema";
import { type JsonSchema, resolveRef } from "../../model/schema.js";
import { stepsOf } from "../../runtime/validation/schema-walk.js";
import { isDraft07 } from "./schemas.js";

export interface Mismatch {
  path: string[];
  /** A clause, such as "5 is not of type string". */
  problem: string;
}

export function showValue(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > 60 ? `${text.slice(0, 59)}…` : text;
}

function describe({ keyword, error, instanceLocation }: OutputUnit, whole: unknown): Mismatch {
  const path = stepsOf(decodeURI(instanceLocation));
  const value = showValue(resolveRef(instanceLocation, whole as JsonSchema));
  const clause = error.replace(/\.$/, "");
  if (keyword === "false") return { path, problem: `\`${path.at(-1)}\` is not declared` };
  if (keyword === "required") return { path, problem: clause.replace(/.*property "(.*)"/s, "`$1` is missing") };
  if (keyword === "type") return { path, problem: `${value} is not of type ${clause.split("Expected ")[1]}` };
  return { path, problem: clause.replace(/^(Instance|String|Array)/, () => value) };
}

/** The keywords whose error only says that a part has one. */
const WRAPPERS = /^(\$ref|allOf|if|(additional|pattern|unevaluated|prefix)?(properties|items))$/i;

/** The first way in which a value fails a schema. A schema that is itself broken is left to the rules about that. */
export function mismatch(value: unknown, schema: JsonSchema, root: JsonSchema = schema): Mismatch | undefined {
  try {
    const { $defs, definitions } = root;
    // A copy, since the validator writes on the schemas that it is given.
    const own = JSON.parse(JSON.stringify({ $defs, definitions, ...schema, $schema: undefined })) as Schema;
    const { errors } = new Validator(own, isDraft07(root) ? "7" : "2020-12").validate(value);
    const cause = errors.find(({ keyword }) => !WRAPPERS.test(keyword)) ?? errors[0];
    return cause && describe(cause, value);
  } catch {
    return undefined;
  }
}
