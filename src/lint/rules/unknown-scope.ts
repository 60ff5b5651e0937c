import { didYouMean } from "../../diagnostics/suggest.js";
import { scopeUses } from "../inspect/scopes.js";
import type { Rule } from "../rule.js";

const example = (scope: string): Record<string, string> => ({
  "mcpgen.yaml": `
scopes:
  orders:write: Change orders
tools:
  cancel_order:
    effect: update
    scopes: [${scope}]`,
});

export const unknownScope: Rule = {
  id: "unknown-scope",
  severity: "error",
  structural: true,
  summary: "Where the manifest declares its scopes, it uses no others.",
  reason: "No token holds a misspelt scope, so every caller would be refused.",
  wrong: example("order:write"),
  right: example("orders:write"),
  *check({ model }) {
    if (!model.scopes) return;
    for (const { scope, ...where } of scopeUses(model)) {
      if (Object.hasOwn(model.scopes, scope)) continue;
      const hint = didYouMean(scope, Object.keys(model.scopes), "Add it to the top-level `scopes`.");
      yield { ...where, message: `The scope \`${scope}\` is not declared.`, hint };
    }
  },
};
