import { canonicalJson } from "../runtime/json.js";
import type { Finding } from "./change.js";

type Extra = Pick<Finding, "adds" | "breaksHandlers" | "path">;

function withImpact(impact: Finding["impact"]): (message: string, extra?: Extra) => Finding {
  return (message, extra) => ({ impact, message, ...extra });
}

export const breaking = withImpact("breaking");
export const weakening = withImpact("weakening");
export const unjudged = withImpact("unjudged");
export const compatible = withImpact("compatible");

export function differs(before: unknown, after: unknown): boolean {
  return before !== after && canonicalJson(before) !== canonicalJson(after);
}

/** One compatible finding for those of `keys` that differ. */
export function rewordings<Value>(before: Value, after: Value, keys: readonly (keyof Value & string)[]): Finding[] {
  const changed = keys.filter((key) => differs(before[key], after[key]));
  return changed.length > 0 ? [compatible(`changed ${changed.join(", ")}`)] : [];
}
