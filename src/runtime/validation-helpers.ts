// What compiled validators call, in place of Ajv's run-time modules.
import type { ValidationIssue, Validator } from "./catalog.js";
import { canonicalJson } from "./json.js";

type Compiled = ((value: unknown) => boolean) & { errors: ValidationIssue[] };

/** Sets a validator up on first use, so that start-up does not grow with the number of tools. */
export function lazy(create: () => Compiled): Validator {
  let validate: Compiled | undefined;
  return (value) => {
    validate ??= create();
    return validate(value) ? undefined : validate.errors;
  };
}

export function equal(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === "object" && typeof b === "object" && canonicalJson(a) === canonicalJson(b));
}

/** JSON Schema counts characters, where `length` counts UTF-16 units. */
export function ucs2length(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10FFFF}]/gu)?.length ?? 0);
}

export function append(issues: ValidationIssue[], more: ValidationIssue[]): ValidationIssue[] {
  for (const issue of more) issues.push(issue);
  return issues;
}
