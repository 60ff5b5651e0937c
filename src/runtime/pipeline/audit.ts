import { appendFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Caller } from "../caller.js";
import { type Fields, nestsDeeperThan, visibleJson } from "../json.js";
import { MAX_NESTING } from "../limits.js";
import type { Logger } from "../log.js";
import { REDACTED } from "../redact.js";
import type { Call } from "./call.js";
import { Refusal } from "./failures.js";

/** Done once the operating system has the line, so that it survives the death of this process. */
export type AuditSink = (line: string) => void | Promise<void>;

export type Outcome = "ok" | "error" | "invalid-output" | "cancelled" | "asked" | "unknown";

/** Refusals have no rate limit, and a full disk would stop every write. */
const MAX_REFUSED_LENGTH = 4096;

export function createAuditSink(file: string | undefined, log: Logger): AuditSink {
  if (!file) {
    return (line) => new Promise((done, fail) => process.stderr.write(line, (error) => (error ? fail(error) : done())));
  }
  const path = resolve(file);
  // Opened for each line, so a log that is rotated away or deleted starts afresh.
  const append = (line: string): void => appendFileSync(path, line, { mode: 0o600 });
  try {
    append("");
  } catch (error) {
    log.error(`Until MCP_AUDIT_FILE can be written, every tool that writes is refused. ${error}`);
  }
  return append;
}

function describeCaller({ subject, clientId, address }: Caller): Fields {
  return { caller: subject ?? null, clientId, address };
}

/** The lines of one call. Its arguments are copied first, before a handler can change them. */
export class AuditTrail {
  readonly #call: Call;
  readonly #arguments: unknown;
  readonly #began = performance.now();

  constructor(call: Call, args: unknown = call.redactor.value(call.input)) {
    this.#call = call;
    this.#arguments = args;
  }

  async #write(event: string, fields: Fields): Promise<boolean> {
    const call = this.#call;
    const record = {
      time: new Date().toISOString(),
      audit: event,
      callId: call.id,
      taskId: call.task?.id,
      ...describeCaller(call.exchange.caller),
      [call.kind]: call.name,
      effect: call.effect,
      arguments: this.#arguments,
      confirmation: call.confirmation ?? "none",
      ...fields,
    };
    try {
      await call.runtime.writeAudit(`${visibleJson(record)}\n`);
      return true;
    } catch (error) {
      call.log.error("The audit record could not be written", { audit: event, ...fields, error });
      return false;
    }
  }

  async started(): Promise<void> {
    if (await this.#write("started", {})) return;
    throw new Refusal("unavailable", `${this.#call.name} did not run: its audit record could not be written.`);
  }

  finished(outcome: Outcome): Promise<unknown> {
    return this.#write("finished", { outcome, durationMs: Math.round((performance.now() - this.#began) * 10) / 10 });
  }

  refused(reason: string): Promise<unknown> {
    return this.#write("refused", { outcome: "refused", reason, durationMs: 0 });
  }
}

export function auditRefusal(call: Call, reason: Refusal["reason"]): Promise<unknown> {
  const { entry, input, redactor } = call;
  // In arguments that are not valid, a secret may stand anywhere: under a misspelt name, say.
  const isSafe = !entry.secrets?.length || (!nestsDeeperThan(MAX_NESTING, input) && !entry.validateInput?.(input));
  const shown = isSafe ? input : Object.fromEntries(Object.keys(input).map((name) => [name, REDACTED]));
  const args = redactor.value(shown);
  const { length } = JSON.stringify(args);
  return new AuditTrail(call, length > MAX_REFUSED_LENGTH ? `[${length} characters]` : args).refused(reason);
}
