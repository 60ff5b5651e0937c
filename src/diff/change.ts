import type { CapabilityKind } from "../diagnostics/diagnostic.js";

/**
 * - `breaking`: something that worked for a client, or for a deployment, no longer does.
 * - `weakening`: the server allows more, or guards less.
 * - `unjudged`: it may be either, or neither. Someone has to look.
 * - `compatible`: all that worked still does.
 */
export type Impact = "breaking" | "weakening" | "unjudged" | "compatible";

export type Bump = "major" | "minor" | "patch" | "none";

export interface Change {
  impact: Impact;
  /** A capability, or `server` for the server as a whole. */
  subject: { kind: CapabilityKind | "server"; name: string };
  /** The field that changed, such as `input.address.city`. */
  path?: string;
  /** Reads on from the path, or else from the subject: `is now required`. */
  message: string;
  /** A handler written for the old manifest may not compile or pass validation under the new one. */
  breaksHandlers: boolean;
  /** The least that this change asks of the version. */
  bump: Exclude<Bump, "none">;
}

/** A change, before it is known whose it is. */
export interface Finding extends Pick<Change, "impact" | "path" | "message"> {
  breaksHandlers?: boolean;
  /** Clients can do something new. */
  adds?: boolean;
}

export interface Diff {
  /** The gravest first. */
  changes: Change[];
  /** Unjudged changes may ask for more. */
  bump: Bump;
  /** Present where the old version is a semantic one. `needed` is the least that suits the bump. */
  version?: { before: string; after: string; needed: string; enough: boolean };
  /** Estimated tokens that the lists and instructions take from a model's context. */
  contextCost: { before: number; after: number };
  /** What was not compared at all. */
  notes: string[];
}
