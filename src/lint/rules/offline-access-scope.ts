import { scopeUses } from "../inspect/scopes.js";
import type { Rule } from "../rule.js";

const example = (scopes: string): Record<string, string> => ({
  "mcpgen.yaml": `
tools:
  list_events:
    effect: read
    scopes: [${scopes}]`,
});

export const offlineAccessScope: Rule = {
  id: "offline-access-scope",
  severity: "warning",
  summary: "The server does not ask for the scope `offline_access`.",
  reason:
    "It requests a refresh token, which is the client's business. The protocol tells servers not to advertise it.",
  wrong: example("calendar:read, offline_access"),
  right: example("calendar:read"),
  *check({ model }) {
    const declared = Object.entries(model.scopes ?? {}).map(([scope, { place }]) => ({ scope, at: place }));
    for (const { scope, ...where } of [...declared, ...scopeUses(model)]) {
      if (scope !== "offline_access") continue;
      yield { ...where, message: "`offline_access` grants nothing on this server.", hint: "Remove it." };
    }
  },
};
