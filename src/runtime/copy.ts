// Builds the functions that copy a handler's output, field by declared field, so that nothing undeclared leaks.
// A value of the wrong kind is passed on for the validator to refuse.
import type { Validator } from "./catalog.js";
import { isObject } from "./json.js";

export type Copier = (value: unknown) => unknown;

/** With `dropNull`, a null is left out, as in an optional field that is not nullable. */
export type DeclaredField = [name: string, copy: Copier, dropNull?: boolean];

/** What JSON would write for a value, such as a Date's text. */
function written(value: unknown): unknown {
  return isObject(value) && typeof value.toJSON === "function" ? value.toJSON() : value;
}

/** For a part whose schema declares no fields. */
export function json(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return typeof value === "function" ? undefined : value;
  return JSON.parse(JSON.stringify(value) ?? "null");
}

/** `others` gives the copier for an undeclared name, where the schema allows that name. */
export function fields(declared: DeclaredField[], others?: (name: string) => Copier | undefined): Copier {
  return (given) => {
    const value = written(given);
    if (!isObject(value)) return json(value);
    const copy: Record<string, unknown> = {};
    for (const [name, copyField, dropNull] of declared) {
      const field = copyField(value[name]);
      if (field !== undefined && !(dropNull && field === null)) copy[name] = field;
    }
    if (!others) return copy;
    const rest = Object.keys(value)
      .filter((name) => !declared.some(([known]) => known === name))
      .map((name) => [name, others(name)?.(value[name])]);
    return { ...copy, ...Object.fromEntries(rest.filter(([, field]) => field !== undefined)) };
  };
}

export function list(copyItem: Copier, first: Copier[] = []): Copier {
  return (given) => {
    const value = written(given);
    return Array.isArray(value)
      ? Array.from(value, (item, index) => (first[index] ?? copyItem)(item) ?? null)
      : json(value);
  };
}

/** Of the alternatives that the value fits, takes the one that keeps the most of it. */
export function union(alternatives: [copy: Copier, validate: Validator][]): Copier {
  return (value) => {
    const copies = alternatives.map(([copy]) => copy(value));
    const fitting = copies.filter((copy, index) => alternatives[index]?.[1](copy) === undefined);
    if (fitting.length <= 1) return fitting.length === 1 ? fitting[0] : copies[0];
    const sizes = fitting.map((copy) => JSON.stringify(copy)?.length ?? 0);
    return fitting[sizes.indexOf(Math.max(...sizes))];
  };
}
