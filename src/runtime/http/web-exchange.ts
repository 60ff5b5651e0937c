import { readRequestBody } from "@modelcontextprotocol/server";
import { parseJson } from "../json.js";
import { type Exchange, MAX_BACKLOG_BYTES, type ResponseHeaders, TOO_LARGE } from "./exchange.js";

export interface FetchOptions {
  /** The other end of the socket, which a `Request` does not tell. Not needed under @hono/node-server. */
  address?: string;
  /** The body, if the app has already read it. */
  parsedBody?: unknown;
}

const encoder = new TextEncoder();

/** @hono/node-server keeps Node's request under a symbol. Without it, anyone could claim `Host: localhost`. */
function socketAddress(request: Request): string | undefined {
  return Object.getOwnPropertySymbols(request)
    .map((key) => Reflect.get(request, key)?.socket?.remoteAddress)
    .find((address) => typeof address === "string");
}

export class WebExchange implements Exchange {
  readonly method: string;
  readonly path: string;
  readonly peer: string | undefined;
  readonly relayed = false;
  headers?: ResponseHeaders;
  readonly #request: Request;
  readonly #host: string;
  readonly #parsedBody: unknown;
  readonly #resolve: (response: Response) => void;
  readonly #listeners: (() => void)[] = [];
  #stream?: ReadableStreamDefaultController<Uint8Array>;
  #state: "live" | "ended" | "gone" = "live";

  constructor(request: Request, options: FetchOptions | undefined, resolve: (response: Response) => void) {
    const url = new URL(request.url);
    this.method = request.method;
    this.path = url.pathname;
    this.peer = options?.address ?? socketAddress(request);
    this.#request = request;
    this.#host = url.host;
    this.#parsedBody = options?.parsedBody;
    this.#resolve = resolve;
    if (request.signal.aborted) this.#disconnect();
    else request.signal.addEventListener("abort", () => this.#disconnect(), { once: true });
  }

  header(name: string): string | undefined {
    return this.#request.headers.get(name) ?? (name === "host" ? this.#host : undefined);
  }

  async readJson(maxBytes: number): Promise<unknown> {
    if (this.#parsedBody !== undefined) return this.#parsedBody;
    const body = await readRequestBody(this.#request, maxBytes);
    return body.tooLarge ? TOO_LARGE : parseJson(body.text);
  }

  toRequest(): Request {
    const { url, method, headers, signal } = this.#request;
    return Object.defineProperty(new Request(url, { method, headers }), "signal", { value: signal });
  }

  onDisconnect(listener: () => void): void {
    if (this.#state === "gone") listener();
    else this.#listeners.push(listener);
  }

  send(status: number, headers: ResponseHeaders, body?: string): void {
    this.#resolve(new Response(body, { status, headers: { ...headers, ...this.headers } }));
    this.end();
  }

  open(status: number, headers: ResponseHeaders): void {
    const body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.#stream = controller;
        },
        cancel: () => {
          this.#stream = undefined;
          this.#disconnect();
        },
      },
      new ByteLengthQueuingStrategy({ highWaterMark: MAX_BACKLOG_BYTES }),
    );
    this.#resolve(new Response(body, { status, headers: { ...headers, ...this.headers } }));
  }

  write(chunk: string | Uint8Array): void {
    if (this.#state !== "live") return;
    if ((this.#stream?.desiredSize ?? 0) < 0) this.#disconnect();
    else this.#stream?.enqueue(typeof chunk === "string" ? encoder.encode(chunk) : chunk);
  }

  end(): void {
    if (this.#state !== "live") return;
    this.#state = "ended";
    this.#stream?.close();
  }

  #disconnect(): void {
    if (this.#state !== "live") return;
    // 499 is what the SDK and nginx call a request whose client has gone.
    this.send(499, {});
    this.#state = "gone";
    for (const listener of this.#listeners) listener();
  }
}
