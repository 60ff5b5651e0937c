import type { Effect, ToolAnnotations } from "../runtime/catalog.js";

/** What follows from each effect. */
export const EFFECTS: Readonly<Record<Effect, { destructive: boolean; confirmedBy: "nobody" | "host" | "server" }>> = {
  read: { destructive: false, confirmedBy: "nobody" },
  create: { destructive: false, confirmedBy: "host" },
  update: { destructive: true, confirmedBy: "host" },
  delete: { destructive: true, confirmedBy: "server" },
  send: { destructive: true, confirmedBy: "server" },
  execute: { destructive: true, confirmedBy: "server" },
};

/** All four hints, since two of the protocol's defaults are `true`. */
export function hintsFor(effect: Effect, idempotent = effect === "read", openWorld = true): ToolAnnotations {
  return {
    readOnlyHint: effect === "read",
    destructiveHint: EFFECTS[effect].destructive,
    idempotentHint: idempotent,
    openWorldHint: openWorld,
  };
}
