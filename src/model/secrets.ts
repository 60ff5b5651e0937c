// Where the `secret: true` values of a schema are. The server knows a secret by the name of the field that holds it.
import { IN_PLACE_KEYWORDS } from "./objects.js";
import {
  isRecord,
  type JsonSchema,
  propertiesOf,
  resolveRef,
  schemaOrigins,
  subschemas,
  walkSchema,
} from "./schema.js";

const DEFINITIONS = ["$defs", "definitions"];

function isSecret(schema: JsonSchema): boolean {
  return schemaOrigins.get(schema)?.secret === true;
}

/** A schema and all that it leads to, through references and the keywords that `follows` accepts. */
function reach(start: JsonSchema, root: JsonSchema, follows: (keyword: string) => boolean): JsonSchema[] {
  const found = new Set([start]);
  for (const schema of found) {
    const target = typeof schema.$ref === "string" ? resolveRef(schema.$ref, root) : undefined;
    if (isRecord(target)) found.add(target);
    for (const [child, [keyword]] of subschemas(schema)) {
      if (!DEFINITIONS.includes(String(keyword)) && follows(String(keyword))) found.add(child);
    }
  }
  return [...found];
}

/** Whether a value of this schema may have a secret anywhere in it. */
export function holdsSecret(schema: JsonSchema, root: JsonSchema): boolean {
  return reach(schema, root, () => true).some(isSecret);
}

/** Whether it has one that no field further in could stand for, as a list of secrets does. */
function isSecretAsWhole(schema: JsonSchema, root: JsonSchema): boolean {
  return reach(schema, root, (keyword) => keyword !== "properties").some(isSecret);
}

function partsOf(root: JsonSchema): JsonSchema[] {
  return reach(root, root, (keyword) => IN_PLACE_KEYWORDS.includes(keyword));
}

/** The names of the fields that are or hold a secret, at any depth. */
export function secretFieldsOf(root: JsonSchema): string[] {
  if (!holdsSecret(root, root)) return [];
  const parts = partsOf(root);
  // A secret that is no one field, such as a whole input, makes each of its fields secret.
  const names = new Set(parts.some(isSecret) ? parts.flatMap(propertiesOf).map(([name]) => name) : []);
  walkSchema(root, (schema) => {
    for (const [name, field] of propertiesOf(schema)) if (isSecretAsWhole(field, root)) names.add(name);
  });
  return [...names];
}

/** Whether an input takes secrets under names that the caller chooses. */
export function hasUnnamedSecret(root: JsonSchema): boolean {
  const parts = partsOf(root);
  const takesAnyName = (part: JsonSchema): boolean => Boolean(part.additionalProperties || part.patternProperties);
  if (!parts.some(isSecret)) return isSecretAsWhole(root, root);
  return parts.some(takesAnyName) || parts.flatMap(propertiesOf).length === 0;
}
