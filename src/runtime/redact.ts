import { unescape as percentDecode } from "node:querystring";
import type { Fields } from "./json.js";
import { MAX_NESTING } from "./limits.js";
import { spellingsOf } from "./spellings.js";

export const REDACTED = "[redacted]";

const URL_PASSWORD = /(:\/\/[^\s/:@"]{0,256}:)[^\s/"]{1,256}@/g;

/** Keeps secrets out of logs, audit records, questions and errors: fields by their name, and values wherever they stand. */
export class Redactor {
  readonly #values: readonly string[];
  readonly #fields: readonly string[];

  constructor(values: readonly string[] = [], fields: readonly string[] = [], base?: Redactor) {
    const spellings = [...(base ? base.#values : []), ...values.flatMap(spellingsOf)];
    // Longest first, so that a secret within another leaves none of the longer one behind.
    this.#values = [...new Set(spellings)].sort((a, b) => b.length - a.length);
    this.#fields = fields;
  }

  /** A redactor that also knows these secret fields, and the values that they have in `input`. */
  including(fields: readonly string[] | undefined, input: unknown): Redactor {
    if (!fields?.length) return this;
    const values: string[] = [];
    const collect = (value: unknown, secret: boolean, depth: number): void => {
      if (secret && (typeof value === "string" || typeof value === "number")) values.push(String(value));
      if (typeof value !== "object" || value === null || depth > MAX_NESTING) return;
      for (const [key, child] of Object.entries(value)) collect(child, secret || fields.includes(key), depth + 1);
    };
    collect(input, false, 0);
    return new Redactor(values, [...this.#fields, ...fields], this);
  }

  text(text: string): string {
    let clean = text;
    for (const secret of this.#values) if (secret.length <= clean.length) clean = clean.replaceAll(secret, REDACTED);
    // Encoders differ in which characters they escape, so a word is also searched once it is decoded.
    if (this.#values.length > 0 && clean.includes("%")) {
      clean = clean.replace(/\S+/g, (word) => (this.#isEncodedIn(word) ? REDACTED : word));
    }
    return clean.includes("://") ? clean.replace(URL_PASSWORD, `$1${REDACTED}@`) : clean;
  }

  #isEncodedIn(word: string): boolean {
    const decoded = word.includes("%") ? percentDecode(word) : word;
    return decoded !== word && this.#values.some((secret) => decoded.includes(secret));
  }

  /** A copy of any value that JSON can hold, errors and cycles included. */
  value(value: unknown, parents: unknown[] = []): unknown {
    if (typeof value === "string") return this.text(value);
    if (typeof value === "bigint") return this.text(String(value));
    if (typeof value === "number") return this.#values.includes(String(value)) ? REDACTED : value;
    if (typeof value !== "object" || value === null) return value;
    if (parents.length > MAX_NESTING || parents.includes(value)) return "[…]";
    parents.push(value);
    try {
      return this.#copy(value, parents);
    } catch {
      // A getter threw, and logging must not.
      return "[unreadable]";
    } finally {
      parents.pop();
    }
  }

  #copy(value: object, parents: unknown[]): unknown {
    if (Array.isArray(value)) return value.map((item) => this.value(item, parents));
    if (ArrayBuffer.isView(value)) return `[${value.byteLength} bytes]`;
    if (value instanceof Error) {
      const { name, message, stack, cause, code, errors } = value as AggregateError & Fields;
      return this.value({ name, message, code, stack, cause, errors }, parents);
    }
    if ("toJSON" in value && typeof value.toJSON === "function") return this.value(value.toJSON(), parents);
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [
        this.text(key),
        this.#fields.includes(key) ? REDACTED : this.value(child, parents),
      ]),
    );
  }
}
