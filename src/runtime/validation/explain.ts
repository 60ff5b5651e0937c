// Words for a model to act on: the field, what was expected, and what came.
import type { JsonSchema, ValidationIssue } from "../catalog.js";
import { visibleJson } from "../json.js";
import type { Redactor } from "../redact.js";
import { choicesOf, fieldsOf, stepsOf, typesOf, valueAt, variantsAt } from "./schema-walk.js";

export interface Checked {
  schema: JsonSchema;
  value: unknown;
  secrets?: readonly string[];
  redactor: Redactor;
}

const MAX_PROBLEMS = 10;
const MAX_ISSUES = 200;
const MAX_CHOICES = 40;
const MAX_SHOWN = 60;

const withArticle = (type: string): string =>
  type === "null" ? type : `${/^[aeiou]/.test(type) ? "an" : "a"} ${type}`;
const count = (limit: unknown, noun: string): string => `${limit} ${noun}${limit === 1 ? "" : "s"}`;
const shorten = (text: string): string => (text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text);

function listOf(items: string[]): string {
  const more = items.length > MAX_CHOICES ? `, and ${items.length - MAX_CHOICES} more` : "";
  return items.slice(0, MAX_CHOICES).join(", ") + more;
}

const oneOf = (values: unknown[]): string => `one of ${listOf(values.map(visibleJson))}`;
const bound = ({ comparison, limit }: ValidationIssue["params"]): string => `a number ${comparison} ${limit}`;

const EXPECTED: Record<string, (params: ValidationIssue["params"]) => string> = {
  type: ({ type }) => String(type).split(",").map(withArticle).join(" or "),
  enum: ({ allowedValues }) => oneOf(allowedValues as unknown[]),
  const: ({ allowedValue }) => visibleJson(allowedValue),
  pattern: ({ pattern }) => `text that matches ${pattern}`,
  format: ({ format }) => `a valid ${format}`,
  minLength: ({ limit }) => `at least ${count(limit, "character")}`,
  maxLength: ({ limit }) => `at most ${count(limit, "character")}`,
  minimum: bound,
  maximum: bound,
  exclusiveMinimum: bound,
  exclusiveMaximum: bound,
  multipleOf: ({ multipleOf }) => `a multiple of ${multipleOf}`,
  minItems: ({ limit }) => `at least ${count(limit, "item")}`,
  maxItems: ({ limit }) => `at most ${count(limit, "item")}`,
  items: ({ limit }) => `at most ${count(limit, "item")}`,
  uniqueItems: ({ i, j }) => `no repeated items (${j} and ${i} are equal)`,
  minProperties: ({ limit }) => `at least ${count(limit, "field")}`,
  maxProperties: ({ limit }) => `at most ${count(limit, "field")}`,
  oneOf: ({ passingSchemas }) => `${passingSchemas ? "only " : ""}one of the allowed forms`,
  anyOf: () => "one of the allowed forms",
  "false schema": () => "nothing",
};

function nameOf(steps: string[]): string {
  const step = (name: string): string =>
    /^\d+$/.test(name) ? `[${name}]` : `.${/^[\p{L}\p{N}_$-]+$/u.test(name) ? name : visibleJson(name)}`;
  return steps.map(shorten).map(step).join("").replace(/^\./, "") || "(the whole value)";
}

function whatCame(steps: string[], keyword: string, { value: root, secrets = [], redactor }: Checked): string {
  const value = valueAt(root, steps);
  if (Array.isArray(value)) return `an array of ${count(value.length, "item")}`;
  if (value === null || value === undefined) return String(value);
  // A value of the wrong type may be a whole object written as text, with its secrets inside.
  const hidden = steps.some((step) => secrets.includes(step)) || (secrets.length > 0 && keyword === "type");
  if (hidden || typeof value === "object") return withArticle(typeof value);
  if (typeof value !== "string") return `the ${typeof value} ${value}`;
  const length = keyword.endsWith("Length") ? ` (${count([...value].length, "character")})` : "";
  return `the string ${visibleJson(shorten(redactor.text(value)))}${length}`;
}

function missing(steps: string[], schema: JsonSchema): string {
  const variants = variantsAt(schema, steps);
  const choices = choicesOf(variants);
  const expected = choices.length > 0 ? oneOf(choices) : typesOf(variants).map(withArticle).join(" or ");
  const about = variants.find(({ description }) => description)?.description;
  return `${nameOf(steps)}: is required${expected && `; expected ${expected}`}${about ? ` (${about})` : ""}`;
}

function describe({ instancePath, keyword, params }: ValidationIssue, checked: Checked): string {
  const steps = stepsOf(instancePath);
  if (typeof params.missingProperty === "string") return missing([...steps, params.missingProperty], checked.schema);
  const extra = params.additionalProperty ?? params.unevaluatedProperty;
  if (typeof extra === "string") {
    const known = listOf(fieldsOf(variantsAt(checked.schema, steps)));
    return `${nameOf([...steps, extra])}: is not a known field; ${known ? `the fields are ${known}` : "there are none"}`;
  }
  const expected = EXPECTED[keyword]?.(params) ?? `a value that satisfies the schema's "${keyword}"`;
  return `${nameOf(steps)}: expected ${expected}, got ${whatCame(steps, keyword, checked)}`;
}

/** One line for each problem. Why each form of a union fails is indented under it. */
export function explainIssues(issues: ValidationIssue[], checked: Checked): string {
  // An `if` only repeats what its `then` or `else` reported.
  const pending = issues.slice(0, MAX_ISSUES).filter(({ keyword }) => keyword !== "if");
  const problems: string[] = [];
  for (let issue = pending.pop(); issue; issue = pending.pop()) {
    const within = `${issue.schemaPath}/`;
    const reasons = pending.splice(pending.findLastIndex(({ schemaPath }) => !schemaPath.startsWith(within)) + 1);
    const lines = new Set([issue, ...reasons.slice(0, MAX_PROBLEMS)].map((each) => describe(each, checked)));
    problems.unshift(`- ${[...lines].join("\n  - ")}`);
  }
  const distinct = [...new Set(problems)];
  if (distinct.length > MAX_PROBLEMS) distinct.splice(MAX_PROBLEMS, Number.POSITIVE_INFINITY, "- and more");
  return checked.redactor.text(distinct.join("\n"));
}
