import type { Caller } from "../caller.js";
import type { CallInfo } from "../handlers.js";
import { type Fields, isObject } from "../json.js";
import { auditRefusal } from "./audit.js";
import { Call, type Guarded } from "./call.js";
import type { Exchange, Runtime } from "./runtime.js";

type Target = [kind: CallInfo["kind"], entry: (Guarded & { listing: { name: string } }) | undefined];

/** The capabilities that a request names. It has not been validated yet, so it may hold anything. */
function targetsOf({ tools, prompts, resources }: Runtime, method: string, params: Fields): Target[] {
  const text = (value: unknown): string => (typeof value === "string" ? value : "");
  const resource = (uri: unknown): Target => [
    "resource",
    resources.withTemplate(text(uri)) ?? resources.find(text(uri))?.entry,
  ];
  const prompt = (name: unknown): Target => ["prompt", prompts.get(text(name))];
  switch (method) {
    case "tools/call":
      return [["tool", tools.get(text(params.name))]];
    case "prompts/get":
      return [prompt(params.name)];
    case "resources/read":
    case "resources/subscribe":
      return [resource(params.uri)];
    case "completion/complete": {
      const { type, name, uri } = Object(params.ref);
      return [type === "ref/prompt" ? prompt(name) : resource(uri)];
    }
    case "subscriptions/listen":
      return [Object(params.notifications).resourceSubscriptions ?? []].flat().map(resource);
    default:
      return [];
  }
}

/** Lets a transport answer 403 before the pipeline runs. The pipeline checks again, whatever this says. */
export function challenge(runtime: Runtime, method: string, params: unknown, caller: Caller): string[] | undefined {
  if (!isObject(params)) return undefined;
  let needed: string[] | undefined;
  for (const [kind, entry] of targetsOf(runtime, method, params)) {
    if (!entry || runtime.scopes.allow(caller, entry)) continue;
    const input = isObject(params.arguments) ? params.arguments : {};
    // No server has seen the request, and the audit record needs none.
    if (!needed)
      void auditRefusal(new Call({ runtime, caller } as Exchange, kind, entry.listing.name, entry, input), "scope");
    needed = [...new Set([...(needed ?? []), ...(entry.scopes ?? [])])];
  }
  return needed;
}
