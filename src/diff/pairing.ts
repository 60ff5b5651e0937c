import { type Capability, capabilitiesOf, type ServerModel, uriOf } from "../model/server.js";
import { templateFinder } from "../model/templates.js";
import type { Finding } from "./change.js";
import { breaking, unjudged } from "./findings.js";
import { routeOf } from "./resources.js";

export interface Pairing {
  kept: [Capability, Capability][];
  added: Capability[];
  removed: [Capability, Finding][];
}

/** Clients know a resource by its URI, and all else by its name. The surest key comes first. */
const KEYS: readonly ((capability: Capability) => string)[] = [
  (capability) => (capability.kind === "tool" || capability.kind === "prompt" ? capability.name : uriOf(capability)),
  (capability) => (capability.kind === "resourceTemplate" ? routeOf(capability) : capability.name),
  (capability) => capability.name,
];

function indexBy(
  capabilities: Iterable<Capability>,
  keyOf: (capability: Capability) => string,
): (like: Capability) => Capability | undefined {
  const index = new Map<string, Capability[]>();
  const fullKey = (capability: Capability): string => `${capability.kind} ${keyOf(capability)}`;
  for (const capability of capabilities) {
    const key = fullKey(capability);
    if (!index.get(key)?.push(capability)) index.set(key, [capability]);
  }
  return (like) => index.get(fullKey(like))?.shift();
}

export function pairCapabilities(before: ServerModel, after: ServerModel): Pairing {
  const [removed, added] = [new Set(capabilitiesOf(before)), new Set(capabilitiesOf(after))];
  const kept: Pairing["kept"] = [];
  for (const keyOf of KEYS) {
    const take = indexBy(added, keyOf);
    for (const old of removed) {
      const match = take(old);
      if (!match) continue;
      kept.push([old, match]);
      removed.delete(old);
      added.delete(match);
    }
  }

  const takeLookalike = indexBy(added, ({ listing }) => listing.description ?? "");
  const templateFor = templateFinder(after);

  function removal(old: Capability): Finding {
    const template = old.kind === "resource" && templateFor(old.listing.uri);
    if (template) return unjudged(`was removed, but ${uriOf(template)} matches its URI and may serve it`);
    const lookalike = old.listing.description && takeLookalike(old);
    return breaking(lookalike ? `was removed, or renamed to ${lookalike.name}` : "was removed");
  }

  return { kept, added: [...added], removed: [...removed].map((old) => [old, removal(old)]) };
}
