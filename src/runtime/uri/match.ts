import { compileTemplate, type Slot } from "./compile.js";
import { decodeValue, normalizeUri, UriError } from "./encoding.js";
import { type Passed, type Pattern, runPattern } from "./pattern.js";
import type { UriTemplate } from "./template.js";

/** Decoded values by variable name: a list for `{name*}`, and no key for a variable that is absent. */
export type UriParams = Record<string, string | string[]>;

const patterns = new WeakMap<UriTemplate, Pattern<Slot>>();

/**
 * Gives nothing if the URI is not of this template. Throws a `UriError` if it is, but holds a malformed escape
 * or a value that would lead out of a folder.
 */
export function matchUriTemplate(template: UriTemplate, uri: string): UriParams | undefined {
  let pattern = patterns.get(template);
  if (!pattern) {
    pattern = compileTemplate(template);
    patterns.set(template, pattern);
  }
  const input = normalizeUri(uri);
  const match = runPattern(pattern, input);
  if (!match) return undefined;

  const values: [Slot, string][] = [];
  for (let end = match.last; end; end = end.previous?.previous) {
    values.push([end.label, input.slice((end.previous as Passed<Slot>).at, end.at)]);
  }
  return collect(values.reverse());
}

function collect(values: [Slot, string][]): UriParams | undefined {
  const params = new Map<string, string | string[]>();
  for (const [slot, text] of values) {
    const { name, explode } = slot.variable;
    const value = safeValue(slot, text);
    const known = params.get(name);
    if (Array.isArray(known)) known.push(value);
    else if (explode) params.set(name, [value]);
    else if (known === undefined || known.length < value.length) params.set(name, value);
  }
  // A variable that is written twice, as in `{name:1}/{name}`, has one value.
  for (const [{ variable }, text] of values.length > params.size ? values : []) {
    const whole = params.get(variable.name);
    if (typeof whole !== "string") continue;
    if ([...whole].slice(0, variable.maxLength).join("") !== decodeValue(variable.name, text)) return undefined;
  }
  return Object.fromEntries(params);
}

function safeValue({ variable: { name }, mayBeAbsolute }: Slot, text: string): string {
  const value = decodeValue(name, text);
  if (/(?:^|[/\\])\.\.(?:$|[/\\])/.test(value)) throw new UriError(`"${name}" may not hold a ".." path segment.`);
  if (value.includes("\0")) throw new UriError(`"${name}" may not hold a NUL character.`);
  if (!mayBeAbsolute && /^(?:[a-z]:)?[/\\]/i.test(value)) throw new UriError(`"${name}" may not be an absolute path.`);
  return value;
}
