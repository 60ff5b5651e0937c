import { encodeReserved, encodeUnreserved } from "./encoding.js";
import { type Expression, OPERATORS, type Operator, type UriTemplate, type UriVariable } from "./template.js";

/** Fills a template with scalars, lists or maps. A variable that is absent, null or an empty list is left out. */
export function expandUriTemplate(template: UriTemplate, values: object): string {
  return template.parts
    .map((part) => (typeof part === "string" ? encodeReserved(part) : expandExpression(part, values)))
    .join("");
}

function expandExpression({ operator, variables }: Expression, values: object): string {
  const { first, separator } = OPERATORS[operator];
  const items = variables.flatMap((variable) =>
    Object.hasOwn(values, variable.name) ? expandVariable(operator, variable, Reflect.get(values, variable.name)) : [],
  );
  return items.length > 0 ? first + items.join(separator) : "";
}

function expandVariable(operator: Operator, { name, explode, maxLength }: UriVariable, value: unknown): string[] {
  if (value === undefined || value === null) return [];
  const { named, reserved } = OPERATORS[operator];
  const encode = (item: unknown): string => (reserved ? encodeReserved : encodeUnreserved)(String(item));
  const pair = (key: string, text: string): string => (operator === ";" && text === "" ? key : `${key}=${text}`);
  const item = (text: string): string => (named ? pair(name, text) : text);

  if (typeof value !== "object") {
    return [item(encode(maxLength ? [...String(value)].slice(0, maxLength).join("") : value))];
  }
  if (explode && !Array.isArray(value)) {
    return Object.entries(value).map(([key, member]) => pair(encode(key), encode(member)));
  }
  const members = (Array.isArray(value) ? value : Object.entries(value).flat()).map(encode);
  return explode || members.length === 0 ? members.map(item) : [item(members.join(","))];
}
