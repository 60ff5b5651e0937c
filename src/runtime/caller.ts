import type { AuthInfo } from "@modelcontextprotocol/server";

/** Who is calling, as a transport established it. */
export interface Caller {
  /** Absent where there is no identity. */
  readonly subject?: string;
  /** As granted, without those that they imply. */
  readonly scopes: readonly string[];
  /** The OAuth client that acts for the subject. */
  readonly clientId?: string;
  /** The claims of an OAuth token. */
  readonly claims?: Readonly<Record<string, unknown>>;
  /** The network address, which stands in for a missing subject in rate limits. */
  readonly address?: string;
}

/** The caller as a handler sees it. */
export interface Auth extends Caller {
  /** Whether the caller holds a scope, or one that implies it. */
  can(scope: string): boolean;
}

export const ANONYMOUS: Caller = { scopes: [] };

/** The SDK hands a request's `authInfo` to its handler untouched, so the caller travels inside it. The token does not. */
export function toAuthInfo(caller: Caller): AuthInfo {
  return { token: "", clientId: caller.clientId ?? "", scopes: caller.scopes as string[], extra: { caller } };
}

export function callerOf(authInfo: AuthInfo | undefined): Caller | undefined {
  return authInfo?.extra?.caller as Caller | undefined;
}

/** What approvals, tasks and sessions are bound to. */
export function principalOf({ subject, clientId }: Caller): string {
  return JSON.stringify([subject, clientId]);
}
