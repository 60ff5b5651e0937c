import { PublicError } from "../errors.js";
import { own } from "../json.js";
import type { HttpBinding } from "./binding.js";
import type { Connection } from "./connection.js";
import { type Arguments, encodePairs, given, headerText, type Pair, pairsOf, pathText, written } from "./parameters.js";

export interface UpstreamRequest {
  url: URL;
  method: HttpBinding["method"];
  headers: Headers;
  body?: string | FormData;
  /** What the API asks for in the query of every request, so also after a redirect. */
  standingQuery: Pair[];
}

export const CONTENT_TYPES = {
  json: "application/json",
  form: "application/x-www-form-urlencoded",
  multipart: "multipart/form-data",
  text: "text/plain",
} as const;

const UNSAFE_IN_HEADER = /[^\t\x20-\x7e\xa0-\xff]/;

function urlOf(baseUrl: URL, standingQuery: Pair[], binding: HttpBinding, input: Arguments): URL {
  const [path = "", ...fixedQuery] = binding.path
    .replace(/\{([^{}]+)\}/g, (_, field: string) => pathText(field, own(input, field), own(binding.slashes, field)))
    .split("?");
  // Setting the parts of a parsed URL, unlike joining text, cannot move its host.
  const url = new URL(baseUrl);
  url.pathname = baseUrl.pathname.replace(/\/$/, "") + path;
  const fixed = [url.search.slice(1), ...fixedQuery, encodePairs(standingQuery)];
  // The keys of an object argument become names, and must not stand in for the API's own, which many read in any case.
  const taken = new URLSearchParams(fixed.join("&").toLowerCase());
  const pairs = given(binding.query, input).flatMap(pairsOf);
  url.search = [...fixed, encodePairs(pairs.filter(([name]) => !taken.has(name.toLowerCase())))]
    .filter(Boolean)
    .join("&");
  return url;
}

function multipart(pairs: Pair[]): FormData {
  const form = new FormData();
  for (const [name, parts, delimiter] of pairs) form.append(name, parts.join(delimiter));
  return form;
}

function bodyOf({ body }: HttpBinding, input: Arguments): string | FormData | undefined {
  if (!body) return undefined;
  const { format = "json", from } = body;
  const fields = given(body.fields, input);
  const whole =
    from === undefined ? Object.fromEntries(fields.map(({ name, value }) => [name, value])) : own(input, from);
  if (whole === undefined) return undefined;
  if (format === "json") return JSON.stringify(whole);
  if (format === "text") return written(whole);
  const pairs = (from === undefined ? fields : [{ field: from, name: from, value: whole }]).flatMap(pairsOf);
  return format === "form" ? encodePairs(pairs) : multipart(pairs);
}

/** Parsing JSON rounds a 64-bit id, and the request would then reach another record. */
function holdsRoundedId(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) <= 2 ** 64;
  return typeof value === "object" && value !== null && Object.values(value).some(holdsRoundedId);
}

/** Made of the arguments and the environment alone, so nothing else of the caller's, such as a token, is passed on. */
export function buildRequest(connection: Connection, binding: HttpBinding, input: Arguments): UpstreamRequest {
  for (const [field, value] of Object.entries(input)) {
    if (!holdsRoundedId(value)) continue;
    throw new PublicError(`\`${field}\` holds a whole number too long to arrive exactly. It must travel as a string.`);
  }
  const headers = new Headers({ accept: "application/json, */*;q=0.8" });
  for (const parameter of given(binding.headers, input).filter(({ value }) => value !== null)) {
    const text = headerText(parameter);
    if (UNSAFE_IN_HEADER.test(text)) {
      throw new PublicError(`\`${parameter.field}\` goes in a header, so it must be one line of Latin-1 text.`);
    }
    headers.set(parameter.name, text);
  }
  for (const [name, value] of connection.headers) {
    if (UNSAFE_IN_HEADER.test(value)) {
      throw new PublicError(`This server is set up wrongly: its ${name} header must be one line of Latin-1 text.`);
    }
    headers.set(name, value);
  }
  const body = bodyOf(binding, input);
  if (typeof body === "string") {
    headers.set("content-type", binding.body?.contentType ?? CONTENT_TYPES[binding.body?.format ?? "json"]);
  }
  const standingQuery = connection.query.map(([name, value]): Pair => [name, [value]]);
  const url = urlOf(connection.baseUrl, standingQuery, binding, input);
  return { url, method: binding.method, headers, body, standingQuery };
}
