// The revisions before 2026-07-28. The server can ask such a client a question only within a session.
import type { AuthInfo } from "@modelcontextprotocol/server";
import { type Caller, principalOf } from "../caller.js";
import type { Service } from "../service-types.js";
import { type Exchange, refuse } from "./exchange.js";
import { Session } from "./session.js";

export interface SessionLimits {
  maxSessions: number;
  sessionIdleMs: number;
}

export class Sessions {
  readonly #service: Service;
  readonly #limits: SessionLimits;
  readonly #byId = new Map<string, Session>();

  constructor(service: Service, limits: SessionLimits) {
    this.#service = service;
    this.#limits = limits;
  }

  /** Another caller's session is not found, just as an expired one is not. */
  find(id: string, caller: Caller): Session | undefined {
    const session = this.#byId.get(id);
    if (session?.owner !== principalOf(caller)) return undefined;
    const now = Date.now();
    if (this.#hasExpired(session, now)) return undefined;
    session.lastUsed = now;
    return session;
  }

  /** Serves an `initialize` request. */
  async begin(exchange: Exchange, body: unknown, caller: Caller, authInfo: AuthInfo): Promise<void> {
    const owner = principalOf(caller);
    if (this.#byId.size >= this.#limits.maxSessions && !this.#evictFor(owner)) {
      return refuse(exchange, 503, "Every session is in use. Try again shortly.");
    }
    const server = this.#service.createServer({ era: "legacy", caller, announce: true });
    const session = new Session(server, owner);
    session.onclose = () => this.#byId.delete(session.id);
    this.#byId.set(session.id, session);
    try {
      await server.connect(session);
      await session.serve(exchange, body, authInfo);
    } finally {
      if (session.sessionId === undefined) await session.close();
    }
  }

  /** Called at intervals. */
  sweep(): void {
    const now = Date.now();
    for (const session of this.#byId.values()) {
      if (this.#hasExpired(session, now)) void session.close();
      else session.keepAlive();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#byId.values()].map((session) => session.close()));
  }

  #hasExpired(session: Session, now: number): boolean {
    return !session.busy && now - session.lastUsed > this.#limits.sessionIdleMs;
  }

  /** Whoever holds the most sessions loses one, the longest idle first, so no caller can crowd out the others. */
  #evictFor(owner: string): boolean {
    const sessions = [...this.#byId.values()];
    const counts = new Map<string, number>();
    for (const session of sessions) counts.set(session.owner, (counts.get(session.owner) ?? 0) + 1);
    const held = (by: string): number => counts.get(by) ?? 0;
    const order = (a: Session, b: Session): number =>
      held(b.owner) - held(a.owner) || Number(a.busy) - Number(b.busy) || a.lastUsed - b.lastUsed;
    const candidates = sessions.filter((session) => !session.busy || held(session.owner) > held(owner) + 1);
    if (candidates.length === 0) return false;
    void candidates.reduce((first, session) => (order(session, first) < 0 ? session : first)).close();
    return true;
  }
}
