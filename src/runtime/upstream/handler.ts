import { PublicError } from "../errors.js";
import type { Api, HttpBinding } from "./binding.js";
import { connect } from "./connection.js";
import type { Arguments } from "./parameters.js";
import { buildRequest } from "./request.js";
import { contentOf, failure, receipt, textOf } from "./result.js";
import { onlyReads, send } from "./send.js";

/** Already more than most models can read. */
const DEFAULT_MAX_RESPONSE_BYTES = 2 ** 20;

export type UpstreamHandler = (input: Arguments, ctx: { env: object; signal: AbortSignal }) => Promise<unknown>;

/** The handler of a tool with an `http` binding. For a tool with an output schema, `structured` parses the reply. */
export function upstream(api: Api, binding: HttpBinding, { structured = false } = {}): UpstreamHandler {
  const maxBytes = api.maxResponseBytes ?? DEFAULT_MAX_RESPONSE_BYTES;
  return async (input, { env, signal }) => {
    const connection = connect(api, env as Arguments);
    const reply = await send(buildRequest(connection, binding, input), maxBytes, signal);
    signal.throwIfAborted();
    const reads = onlyReads(binding.method);
    // After a write, 303 See Other says that it is done, and where the result is.
    if (!reply.response.ok && (reads || reply.response.status !== 303)) throw failure(reply, connection);
    // A write that the API accepted is a success, whatever became of its response.
    if (reads && reply.cut === "broken off") throw new PublicError("The API's response broke off. Try again.");
    if (reads && reply.cut) {
      throw new PublicError(`The API's response is over the limit of ${maxBytes / 1024} KB. Ask for less at a time.`);
    }
    if (!structured) return contentOf(reply, connection);
    try {
      return JSON.parse(textOf(reply, connection));
    } catch {
      throw new PublicError(`${receipt(reply, connection)}\nBut it did not answer with the JSON that was expected.`);
    }
  };
}
