import { type JSONRPCMessage, STDIO_DEFAULT_MAX_BUFFER_SIZE, type Transport } from "@modelcontextprotocol/server";
import { isObject, parseJson } from "../json.js";
import { output } from "./guard-stdout.js";

/**
 * JSON-RPC on stdin and the real stdout, a message to a line. Unlike the SDK's transport it stays open at the end
 * of input, so that what was asked can still be answered, and it outlives a line that is too long.
 */
export class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onerror?: Transport["onerror"];
  onclose?: Transport["onclose"];
  /** Settles when the client has closed either pipe. */
  readonly ended: Promise<void>;
  /** The start of a line, or nothing while the rest of one that is too long goes by. */
  #partial: string | undefined = "";
  #unsent = "";

  constructor() {
    this.ended = new Promise((resolve) => {
      output.onError(resolve);
      process.stdin.on("error", () => resolve());
      process.stdin.on("end", () => {
        this.#read("\n");
        resolve();
      });
    });
  }

  async start(): Promise<void> {
    process.stdin.setEncoding("utf8").on("data", (text: string) => this.#read(text));
  }

  /** What is sent in one turn of the event loop goes out in one write. */
  async send(message: JSONRPCMessage): Promise<void> {
    const line = `${JSON.stringify(message)}\n`;
    if (this.#unsent === "") process.nextTick(() => this.#flush());
    this.#unsent += line;
  }

  async close(): Promise<void> {
    await new Promise<void>((resolve) => this.#flush(resolve));
    this.onclose?.();
  }

  #flush(done?: () => void): void {
    output.write(this.#unsent, done);
    this.#unsent = "";
  }

  #read(text: string): void {
    const lines = text.split("\n");
    const rest = lines.pop() as string;
    for (const line of lines) {
      if (this.#partial !== undefined) this.#receive((this.#partial + line).trim());
      this.#partial = "";
    }
    if (this.#partial === undefined) return;
    this.#partial += rest;
    if (this.#partial.length <= STDIO_DEFAULT_MAX_BUFFER_SIZE) return;
    this.#partial = undefined;
    this.onerror?.(new Error(`Ignored a line of input longer than ${STDIO_DEFAULT_MAX_BUFFER_SIZE} characters.`));
  }

  #receive(line: string): void {
    if (line === "") return;
    const message = parseJson(line);
    if (isObject(message)) this.onmessage?.(message as JSONRPCMessage);
    else this.onerror?.(new Error("Ignored a line of input that is not a JSON object."));
  }
}
