// The code that copies an output made from fields, out of the parts in runtime/copy.ts.
import { IN_PLACE_KEYWORDS } from "../model/objects.js";
import {
  isRecord,
  type JsonSchema,
  propertiesOf,
  requiredOf,
  resolveRef,
  subschemas,
  typesOf,
} from "../model/schema.js";
import { stringLiteral } from "./escape.js";

export const COPY_JSON = "copy.json";

export class CopierWriter {
  /** The copier of each recursive type, by its `$ref`. */
  readonly #references = new Map<string, { name: string; code: string }>();
  readonly #root: JsonSchema;
  readonly #validatorFor: (schema: JsonSchema) => string;

  constructor(root: JsonSchema, validatorFor: (schema: JsonSchema) => string) {
    this.#root = root;
    this.#validatorFor = validatorFor;
  }

  write(): string {
    const code = this.#copier(this.#root);
    if (this.#references.size === 0) return code;
    const declarations = Array.from(this.#references.values(), ({ name, code }) => `const ${name} = ${code};`);
    return `(() => { ${declarations.join(" ")} return ${code}; })()`;
  }

  #copier(schema: unknown): string {
    if (!isRecord(schema)) return COPY_JSON;
    const describesObject = schema.properties || schema.patternProperties || isRecord(schema.additionalProperties);
    if (describesObject || (schema.allOf && this.#parts(schema).some((part) => part.properties)))
      return this.#fields(schema);
    if (typeof schema.$ref === "string") return this.#reference(schema.$ref);
    if (schema.items || schema.prefixItems) return this.#list(schema);
    const alternatives = schema.anyOf ?? schema.oneOf;
    if (Array.isArray(alternatives)) return this.#union(alternatives);
    const members = Array.isArray(schema.allOf) ? schema.allOf.map((member) => this.#copier(member)) : [];
    return members.find((member) => member !== COPY_JSON) ?? COPY_JSON;
  }

  /** A schema and all others that describe the same object. */
  #parts(schema: JsonSchema): JsonSchema[] {
    const target = typeof schema.$ref === "string" ? resolveRef(schema.$ref, this.#root) : undefined;
    const inner = subschemas(schema)
      .filter(([, [keyword]]) => keyword !== "not" && keyword !== "if" && IN_PLACE_KEYWORDS.includes(String(keyword)))
      .map(([part]) => part);
    return [schema, ...(isRecord(target) ? [target, ...inner] : inner).flatMap((part) => this.#parts(part))];
  }

  #fields(schema: JsonSchema): string {
    const parts = this.#parts(schema);
    const required = new Set(parts.flatMap(requiredOf));
    const declarations = new Map<string, JsonSchema[]>();
    for (const [name, field] of parts.flatMap(propertiesOf))
      declarations.set(name, [...(declarations.get(name) ?? []), field]);
    const declared = Array.from(declarations, ([name, fields]) => {
      const copier = this.#copier(fields.length === 1 ? fields[0] : { allOf: fields });
      const dropsNull = !required.has(name) && !fields.some((field) => this.#admitsNull(field));
      return `[${stringLiteral(name)}, ${copier}${dropsNull ? ", true" : ""}]`;
    });
    return `copy.fields([${declared.join(", ")}]${this.#others(schema)})`;
  }

  #others({ patternProperties, additionalProperties, unevaluatedProperties }: JsonSchema): string {
    const rest = additionalProperties ?? unevaluatedProperties;
    if (!rest && !patternProperties) return "";
    const patterns = Object.entries(patternProperties ?? {}).map(
      ([pattern, field]) => `new RegExp(${stringLiteral(pattern)}, "u").test(name) ? ${this.#copier(field)} : `,
    );
    return `, (name) => ${patterns.join("")}${rest ? this.#copier(rest) : "undefined"}`;
  }

  #admitsNull(schema: JsonSchema): boolean {
    const values = "const" in schema ? [schema.const] : schema.enum;
    if (Array.isArray(values)) return values.includes(null);
    return schema.type
      ? typesOf(schema).includes("null")
      : this.#parts(schema)
          .slice(1)
          .some((part) => this.#admitsNull(part));
  }

  #list({ items, prefixItems }: JsonSchema): string {
    const item = this.#copier(items);
    const first = Array.isArray(prefixItems) ? `, [${prefixItems.map((each) => this.#copier(each)).join(", ")}]` : "";
    return `copy.list(${item}${first})`;
  }

  #union(alternatives: JsonSchema[]): string {
    const isScalar = (schema: JsonSchema): boolean =>
      schema.type !== undefined && typesOf(schema).every((type) => type !== "object" && type !== "array");
    // Every copier passes a scalar through, so only the other alternatives are a choice.
    const copiers = alternatives.map((alternative) => this.#copier(alternative));
    const choices = new Set(copiers.filter((_, index) => !isScalar(alternatives[index] ?? {})));
    if (choices.size <= 1) return [...choices][0] ?? COPY_JSON;
    const pairs = alternatives.map(
      (alternative, index) => `[${copiers[index]}, ${this.#validatorFor({ ...alternative, $defs: this.#root.$defs })}]`,
    );
    return `copy.union([${pairs.join(", ")}])`;
  }

  #reference(ref: string): string {
    let reference = this.#references.get(ref);
    if (!reference) {
      reference = { name: `type${this.#references.size}`, code: "" };
      this.#references.set(ref, reference);
      reference.code = this.#copier(resolveRef(ref, this.#root));
    }
    return `(value) => ${reference.name}(value)`;
  }
}
