import type { CapabilityKind } from "../diagnostics/diagnostic.js";

/** What a user calls a capability. A template stands under `resources` with the rest. */
export type Section = "tool" | "resource" | "prompt";

export function sectionOf({ kind }: { kind: CapabilityKind }): Section {
  return kind === "resourceTemplate" ? "resource" : kind;
}
