// Prompt arguments, URI variables and the environment travel as text, whatever their declared type.
import type { JsonSchema } from "../catalog.js";
import { type Fields, parseJson } from "../json.js";
import { choicesOf, typesOf, variantsAt } from "./schema-walk.js";

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const BOOLEANS = new Map(
  Object.entries({ true: true, yes: true, on: true, 1: true, false: false, no: false, off: false, 0: false }),
);

/** Text that is not of the type stays text, for the validator to report. */
function convert(value: string | string[], schema: JsonSchema, steps: string[]): unknown {
  const convertEach = (items: string[]): unknown[] => items.map((item) => convert(item, schema, [...steps, "0"]));
  if (Array.isArray(value)) return convertEach(value);
  const variants = variantsAt(schema, steps);
  const types = typesOf(variants);
  const choice = choicesOf(variants).find((each) => String(each) === value);
  if (choice !== undefined) return choice;
  if (variants.some((variant) => typesOf([variant]).includes("string") && choicesOf([variant]).length === 0)) {
    return value;
  }
  const text = value.trim();
  if (NUMBER.test(text) && (types.includes("number") || types.includes("integer"))) {
    // Rounding a long id would name some other thing.
    const isExact = Number.isSafeInteger(Number(text)) || !/^[+-]?\d+$/.test(text);
    if (isExact && Number.isFinite(Number(text))) return Number(text);
  }
  if (types.includes("boolean") && BOOLEANS.has(text.toLowerCase())) return BOOLEANS.get(text.toLowerCase());
  if (types.includes("null") && text === "null") return null;
  if (types.includes(text.startsWith("[") ? "array" : "object")) return parseJson(text) ?? value;
  // Only a field's own text is a list: its items hold no more commas to split at.
  if (types.includes("array") && steps.length === 1) return text ? convertEach(text.split(/\s*,\s*/)) : [];
  return value;
}

export function fromText(values: Readonly<Record<string, string | string[]>>, schema: JsonSchema): Fields {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, convert(value, schema, [name])]));
}
