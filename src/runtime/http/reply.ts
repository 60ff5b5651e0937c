import type { JSONRPCMessage, RequestId } from "@modelcontextprotocol/server";
import { type Exchange, sendJson } from "./exchange.js";

const STREAM_HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

/** The request that a message from the server belongs to, if any. */
export function requestIdOf(
  message: JSONRPCMessage,
  options?: { relatedRequestId?: RequestId },
): RequestId | undefined {
  return "method" in message ? options?.relatedRequestId : message.id;
}

/** The answer to one request: plain JSON, unless something must be sent first, which makes it an event stream. */
export class Reply {
  readonly #exchange: Exchange;
  #streaming = false;
  #waited = false;

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
  }

  /** A notification or a question on the way to the response. */
  interject(message: JSONRPCMessage): void {
    this.#write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
  }

  finish(response: JSONRPCMessage, status = 200): void {
    if (this.#streaming) {
      this.interject(response);
      this.#exchange.end();
    } else sendJson(this.#exchange, status, response);
  }

  /** Ends with no response, as a cancelled request does. */
  abandon(): void {
    this.#write("");
    this.#exchange.end();
  }

  /** Called at intervals. Once a call has outlasted one, each sends a comment, so that no proxy gives up on it. */
  keepAlive(): void {
    if (this.#waited) this.#write(": keepalive\n\n");
    this.#waited = true;
  }

  #write(frame: string): void {
    if (!this.#streaming) this.#exchange.open(200, STREAM_HEADERS);
    this.#streaming = true;
    this.#exchange.write(frame);
  }
}
