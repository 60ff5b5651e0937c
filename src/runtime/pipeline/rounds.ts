// A call that asks comes back as a new request. One signed envelope carries it from round to round.
import { createRequestStateCodec, type InputRequiredResult, inputRequired } from "@modelcontextprotocol/server";
import { principalOf } from "../caller.js";
import { canonicalJson, own } from "../json.js";
import { ANSWER_TTL_MS, MAX_ROUNDS } from "../limits.js";
import type { Call, Confirmed } from "./call.js";
import { CallError, Refusal } from "./failures.js";
import { storeIsDown } from "./guards.js";

interface Envelope {
  callId: string;
  /** A digest of the caller, the capability and the exact arguments. */
  binding: string;
  /** Held in the store, and taken from it, so that a tool's round works once. */
  nonce?: string;
  round: number;
  confirmation?: Confirmed;
  asked: string[];
  answers: [string, unknown][];
}

async function bindingOf({ exchange, kind, name, input }: Call): Promise<string> {
  const bound = canonicalJson([principalOf(exchange.caller), kind, name, input]);
  return Buffer.from(await crypto.subtle.digest("SHA-256", Buffer.from(bound))).toString("base64url");
}

function fromStore<Value>(call: Call, pending: Promise<Value>): Promise<Value> {
  return pending.catch((error: unknown) => Promise.reject(storeIsDown(call, error)));
}

async function codecFor(call: Call): Promise<ReturnType<typeof createRequestStateCodec<Envelope>>> {
  const key = await fromStore(call, call.runtime.store.signingKey());
  return createRequestStateCodec<Envelope>({ key, ttlSeconds: ANSWER_TTL_MS / 1000 });
}

export function isResumed(call: Call): boolean {
  return call.exchange.sdk.mcpReq.requestState() !== undefined;
}

/** Ends this round by putting the open questions to the client. */
export async function pause(call: Call): Promise<InputRequiredResult> {
  const { open, answers, round } = call.questions;
  if (round >= MAX_ROUNDS) throw new CallError(`${call.name} gave up after ${MAX_ROUNDS} rounds of questions.`);
  const nonce = call.kind === "tool" ? crypto.randomUUID() : undefined;
  if (nonce) await fromStore(call, call.runtime.store.put(`nonce:${nonce}`, "1", ANSWER_TTL_MS));
  const requestState = await (await codecFor(call)).mint({
    callId: call.id,
    binding: await bindingOf(call),
    nonce,
    round: round + 1,
    confirmation: call.confirmation,
    asked: [...open.keys()],
    answers: [...answers],
  });
  return inputRequired({ inputRequests: Object.fromEntries(open), requestState });
}

/** Takes a call up where its last round ended. Only answers to what that round asked are kept. */
export async function resume(call: Call): Promise<void> {
  const { sdk } = call.exchange;
  const codec = await codecFor(call);
  const envelope = await codec.verify(String(sdk.mcpReq.requestState()), sdk).catch(() => undefined);
  const isGenuine =
    envelope?.binding === (await bindingOf(call)) &&
    (!envelope.nonce || (await fromStore(call, call.runtime.store.take(`nonce:${envelope.nonce}`))));
  if (!isGenuine) {
    const why = "it has expired, was used already, or belongs to another call";
    throw new Refusal("invalid-state", `Invalid requestState: ${why}. Nothing was done; call ${call.name} afresh.`);
  }
  call.id = envelope.callId;
  call.confirmation = envelope.confirmation;
  call.questions.round = envelope.round;
  for (const [key, answer] of envelope.answers) call.questions.answers.set(key, answer);
  for (const key of envelope.asked) call.questions.answers.set(key, own(sdk.mcpReq.inputResponses, key));
}
