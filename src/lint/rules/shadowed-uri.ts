import { expandUriTemplate } from "../../runtime/uri/expand.js";
import { matchUriTemplate } from "../../runtime/uri/match.js";
import { compareSpecificity } from "../../runtime/uri/router.js";
import type { UriTemplate } from "../../runtime/uri/template.js";
import { mentionOf, titleOf } from "../inspect/capabilities.js";
import { type Route, routesOf, uriPlace } from "../inspect/uris.js";
import type { Rule } from "../rule.js";

/** The shortest URI of a template and a long one, with values that no literal text is likely to equal. */
function samplesOf(template: UriTemplate): string[] {
  const expressions = template.parts.filter((part) => typeof part !== "string");
  const short: [string, unknown][] = [];
  const long: [string, unknown][] = [];
  for (const { operator, variables } of expressions) {
    for (const { name, optional, explode } of variables) {
      if (!optional) short.push([name, "~"]);
      long.push([name, explode ? ["~", "~", "~"] : operator === "+" ? "~/~/~" : "~~"]);
    }
  }
  return [short, long].map((values) => expandUriTemplate(template, Object.fromEntries(values)));
}

function takesAll(template: UriTemplate, uris: string[]): boolean {
  try {
    return uris.every((uri) => matchUriTemplate(template, uri));
  } catch {
    return false;
  }
}

function leadOf({ parts: [first] }: UriTemplate): string {
  return typeof first === "string" ? first : "";
}

const example = (uri: string): Record<string, string> => ({
  "mcpgen.yaml": `
resources:
  user-by-id:
    uri: people://user/{id}
  user-by-name:
    uri: ${uri}`,
});

export const shadowedUri: Rule = {
  id: "shadowed-uri",
  severity: "error",
  summary: "No URI template loses all its URIs to another.",
  reason:
    "A generated server tries the most specific template first, so only two of one shape collide. Most other servers " +
    "try them in order, so in a listing a general template before a specific one is a warning.",
  wrong: example("people://user/{name}"),
  right: example("people://user/named/{name}"),
  *check({ model }) {
    const routes = routesOf(model);
    if (model.project) routes.sort((a, b) => compareSpecificity(a.template, b.template));
    // Only a template whose leading text starts this one's can match its URIs.
    const earlier = new Map<string, Route[]>();
    for (const route of routes) {
      const { template, value: subject } = route;
      const lead = leadOf(template);
      const samples = samplesOf(template);
      const winner = Array.from({ length: lead.length + 1 }, (_, end) => earlier.get(lead.slice(0, end)) ?? [])
        .flat()
        .find((rival) => rival.template.text !== template.text && takesAll(rival.template, samples));
      earlier.set(lead, [...(earlier.get(lead) ?? []), route]);
      if (!winner) continue;
      const byOrder = compareSpecificity(template, winner.template) < 0;
      yield {
        at: uriPlace(model, subject),
        subject,
        severity: byOrder ? "warning" : undefined,
        message: `${titleOf(subject)} loses its URIs to ${mentionOf(winner.value)}, \`${winner.template.text}\`.`,
        hint: byOrder ? "Register the more specific template first." : "Tell them apart with literal text in the URI.",
      };
    }
  },
};
