import type { ElicitResult } from "@modelcontextprotocol/server";
import type { Confirmation } from "../catalog.js";
import { type Fields, visibleJson } from "../json.js";
import { REDACTED } from "../redact.js";
import { renderText } from "../text-template.js";
import type { Call } from "./call.js";
import { Refusal } from "./failures.js";
import { canAnswer, formRequest } from "./questions.js";

const KEY = "confirmation";

/** One word stands bare. Anything else is quoted on one line, so that it cannot pass for part of the question. */
function quote(value: unknown): string {
  const isWord = typeof value === "string" && (value === REDACTED || /^[a-z\d]([\w.@/-]{0,78}[a-z\d])?$/i.test(value));
  return isWord ? value : visibleJson(value);
}

function question({ name, input, redactor }: Call, { message }: Confirmation): string {
  const values = redactor.value(input) as Fields;
  if (message) return renderText(message, values, quote);
  const lines = Object.entries(values).map(([field, value]) => `\n${quote(field)}: ${quote(value)}`);
  return lines.length > 0 ? `Run ${name} with these arguments?\n${lines.join("")}` : `Run ${name}?`;
}

function fallBack({ name, runtime }: Call, { fallback }: Confirmation): Call["confirmation"] {
  if (fallback) return "host-by-manifest";
  if (runtime.confirmByHost) return "host-by-operator";
  throw new Refusal(
    "cannot-confirm",
    `${name} did not run: it needs the user's confirmation, and this client cannot ask for it (no elicitation). ` +
      "Use a client that can, or leave confirmation to the host: `fallback: host` under the tool's `confirm` in " +
      "the manifest, or MCP_CONFIRM_FALLBACK=host in the server's environment.",
  );
}

/** Returns only once the call is confirmed. Until then it throws, as a handler's own question does. */
export function confirm(call: Call, confirmation: Confirmation): void {
  if (call.confirmation) return;
  const { questions } = call;
  const request = formRequest(question(call, confirmation), { type: "object" });
  // A question that was put stays put, whatever the client claims in the next round.
  if (questions.round === 0 && !canAnswer(call.exchange.clientCapabilities, request)) {
    call.confirmation = fallBack(call, confirmation);
    return;
  }
  const { action, content = {} } = questions.request(KEY, request) as ElicitResult;
  questions.answers.delete(KEY);
  // The form has no fields, but a client that adds a box of its own and leaves it unticked has not said yes.
  if (action === "accept" && !Object.values(content).includes(false)) {
    call.confirmation = "user";
    return;
  }
  call.confirmation = action === "cancel" ? "cancelled" : "declined";
  throw new Refusal(call.confirmation, `${call.name} did not run: the user ${call.confirmation} the confirmation.`);
}
