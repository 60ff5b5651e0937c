import type { IncomingMessage, ServerResponse } from "node:http";
import { setImmediate } from "node:timers";
import { parseJson } from "../json.js";
import { type Exchange, MAX_BACKLOG_BYTES, type ResponseHeaders, TOO_LARGE } from "./exchange.js";

/** Express adds these. */
export type NodeRequest = IncomingMessage & { body?: unknown; originalUrl?: string };

const decoder = new TextDecoder();

let arrived: (() => void)[] = [];

/**
 * Waits until every socket that is ready has been read. Requests that came together then take each step together,
 * while its code is in the processor's caches, which saves a busy server a third of its time.
 */
function inStep(proceed: () => void): void {
  if (arrived.push(proceed) > 1) return;
  setImmediate(() => {
    const batch = arrived;
    arrived = [];
    for (const each of batch) each();
  });
}

/** Works on node:http directly: a `Request` and a `Response` cost more than the rest of a call. */
export class NodeExchange implements Exchange {
  readonly method: string;
  readonly path: string;
  readonly peer: string | undefined;
  readonly relayed: boolean;
  headers?: ResponseHeaders;
  readonly #request: NodeRequest;
  readonly #response: ServerResponse;

  constructor(request: NodeRequest, response: ServerResponse) {
    const target = request.originalUrl ?? request.url ?? "/";
    this.method = request.method ?? "GET";
    this.path = target.includes("?") ? target.slice(0, target.indexOf("?")) : target;
    this.peer = request.socket.remoteAddress;
    // No client speaks HTTP/1.0, but nginx does where it is given only `proxy_pass`. A socket with no address
    // is a Unix socket, which has a proxy in front, or one that has closed.
    this.relayed = request.httpVersion === "1.0" || this.peer === undefined;
    this.#request = request;
    this.#response = response;
  }

  header(name: string): string | undefined {
    return this.#request.headers[name] as string | undefined;
  }

  readJson(maxBytes: number): Promise<unknown> {
    const request = this.#request;
    return new Promise((resolve) => {
      if (Number(request.headers["content-length"]) > maxBytes) return resolve(TOO_LARGE);
      // A body parser of the app that we are mounted in came first.
      if (request.readableEnded) {
        const { body } = request;
        return resolve(typeof body === "string" || Buffer.isBuffer(body) ? parseJson(body.toString()) : body);
      }
      const chunks: Buffer[] = [];
      let size = 0;
      request.on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size <= maxBytes) chunks.push(chunk);
        else resolve(TOO_LARGE);
      });
      request.on("end", () => {
        const bytes = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
        chunks.length = 0;
        inStep(() => resolve(parseJson(decoder.decode(bytes))));
      });
    });
  }

  toRequest(): Request {
    const controller = new AbortController();
    this.onDisconnect(() => controller.abort());
    const headers = Object.entries(this.#request.headers).filter(([name]) => !name.startsWith(":"));
    const origin = `http://${this.header("host")}`;
    const request = new Request((URL.canParse(origin) ? new URL(origin).origin : "http://localhost") + this.path, {
      method: this.method,
      headers: headers as [string, string][],
    });
    // A `Request` follows a signal only through a weak reference, so it is given this one as its own.
    return Object.defineProperty(request, "signal", { value: controller.signal });
  }

  onDisconnect(listener: () => void): void {
    const response = this.#response;
    if (response.destroyed) listener();
    else response.on("close", () => response.writableEnded || listener());
  }

  send(status: number, headers: ResponseHeaders, body = ""): void {
    const response = this.#response;
    const all = { "content-length": Buffer.byteLength(body), ...headers, ...this.headers };
    if (response.headersSent) response.end();
    else response.writeHead(status, all).end(body);
  }

  open(status: number, headers: ResponseHeaders): void {
    this.#response.writeHead(status, { ...headers, ...this.headers }).flushHeaders();
  }

  write(chunk: string | Uint8Array): void {
    if (this.#response.writableLength > MAX_BACKLOG_BYTES) this.#response.destroy();
    else if (!this.#response.writableEnded) this.#response.write(chunk);
  }

  end(): void {
    this.#response.end();
  }
}
