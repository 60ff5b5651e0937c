// How arguments are written in a request: https://spec.openapis.org/oas/v3.1.1#style-values
import { PublicError } from "../errors.js";
import { own } from "../json.js";
import type { Parameter } from "./binding.js";

export type Arguments = Readonly<Record<string, unknown>>;

/** A name with its value. The parts of a list stay apart, so that they are encoded and their delimiter is not. */
export type Pair = [name: string, parts: string[], delimiter?: string];

export type Given = Exclude<Parameter, string> & { name: string; value: unknown };

const DELIMITERS: Readonly<Record<string, string>> = { spaceDelimited: " ", pipeDelimited: "|", tabDelimited: "\t" };

// Some servers decode twice, and some read a backslash as a slash or drop what follows a semicolon.
const SLASH = /[/\\]|%2f|%5c/i;
const DOT_SEGMENT = /^(\.|%2e){1,2}(;|$)/i;

/** The parameters for which the call has a value. */
export function given(parameters: Parameter[] | undefined, input: Arguments): Given[] {
  return (parameters ?? [])
    .map((parameter) => (typeof parameter === "string" ? { field: parameter } : parameter))
    .map((parameter) => ({ name: parameter.field, ...parameter, value: own(input, parameter.field) }))
    .filter(({ value }) => value !== undefined);
}

export function written(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

function partsOf(value: unknown): string[] {
  if (value === null || value === undefined) return [];
  if (typeof value !== "object") return [written(value)];
  return (Array.isArray(value) ? value : Object.entries(value).flat()).map(written);
}

function deepPairs(name: string, value: unknown): Pair[] {
  if (typeof value !== "object" || value === null) return value === null ? [] : [[name, [written(value)]]];
  return Object.entries(value).flatMap(([key, child]) => deepPairs(`${name}[${key}]`, child));
}

/** A parameter of a query or a form. Neither can say null, so a null is left out. */
export function pairsOf({ name, value, style = "form", explode = style === "form" }: Given): Pair[] {
  if (value === null) return [];
  if (style === "json") return [[name, [JSON.stringify(value)]]];
  if (style === "deepObject") return deepPairs(name, value);
  if (typeof value !== "object" || !explode) return [[name, partsOf(value), DELIMITERS[style] ?? ","]];
  // Rails, Laravel and others take this parameter for the request's method.
  if (Object.hasOwn(value, "_method"))
    throw new PublicError(`\`${name}\` cannot hold \`_method\`, which changes the route.`);
  return Object.entries(value)
    .filter(([, item]) => item !== null)
    .map(([key, item]) => [Array.isArray(value) ? name : key, [written(item)]]);
}

function encode(text: string): string {
  if (/\p{Surrogate}/u.test(text)) throw new PublicError("An argument holds half of a character, which no URL can.");
  return encodeURIComponent(text);
}

export function encodePairs(pairs: Pair[]): string {
  return pairs
    .map(([name, parts, delimiter = ","]) => {
      return `${encode(name)}=${parts.map(encode).join(delimiter === "," ? delimiter : encode(delimiter))}`;
    })
    .join("&");
}

export function headerText({ value, style = "simple", explode }: Given): string {
  if (style === "json") return JSON.stringify(value);
  const asPairs = explode && typeof value === "object" && value !== null && !Array.isArray(value);
  const parts = asPairs ? Object.entries(value).map(([key, item]) => `${key}=${written(item)}`) : partsOf(value);
  return parts.join(DELIMITERS[style] ?? ",");
}

/** An argument as part of a path. Many servers decode `%2F` before they route, so encoding a slash is not enough. */
export function pathText(field: string, value: unknown, slashes?: "keep" | "encode"): string {
  const parts = partsOf(value);
  const segments = parts.join(",").split(SLASH);
  if (segments.length > 1 && !slashes) {
    throw new PublicError(`\`${field}\` is one segment of the request's path, so it cannot hold a slash.`);
  }
  if (segments.some((segment) => segment.trim() === "" || DOT_SEGMENT.test(segment))) {
    throw new PublicError(`\`${field}\` goes in the request's path, so no segment of it can be empty, "." or "..".`);
  }
  const encoded = parts.map(encode).join(",");
  return slashes === "keep" ? encoded.replaceAll("%2F", "/") : encoded;
}
