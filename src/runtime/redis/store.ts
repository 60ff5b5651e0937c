// The store of a server that has replicas.
import { randomBytes } from "node:crypto";
import { StartupError } from "../errors.js";
import type { Logger } from "../log.js";
import { importOptional } from "../process/optional.js";
import type { Store } from "../store.js";

export interface RedisStore extends Store {
  isUp(): boolean;
}

/** A Redis that is silent for this long counts as down. */
const TIMEOUT_MS = 2000;
const PING_MS = 5000;

const HIT = `
local count = redis.call("INCR", KEYS[1])
if count == 1 then redis.call("PEXPIRE", KEYS[1], ARGV[1]) end
return { count, redis.call("PTTL", KEYS[1]) }`;

const GET_OR_SET = `
redis.call("SET", KEYS[1], ARGV[1], "NX")
return redis.call("GET", KEYS[1])`;

/** The client's own timeout stops counting once a command is sent. */
function inTime<Result>(command: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`Redis did not answer in ${TIMEOUT_MS} ms.`)), TIMEOUT_MS);
    command.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Resolves after the first attempt to connect, good or bad, and keeps trying for as long as the store is open. */
export async function connectRedis(url: string, serverName: string, log: Logger): Promise<RedisStore> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url) || !/^(\/\d*)?$/.test(new URL(url).pathname)) {
    throw new StartupError("MCP_REDIS_URL must have the form redis://[user:password@]host[:port][/db], or rediss://.");
  }
  const { createClient } = await importOptional("@redis/client", "MCP_REDIS_URL", () => import("@redis/client"));
  const prefix = `mcp:${serverName}:`;
  // Channels are shared by all of a Redis server's databases.
  const channel = `${prefix}${new URL(url).pathname.slice(1) || 0}:events`;
  const listeners: ((message: string) => void)[] = [];
  const announce = (message: string): void => {
    for (const listener of listeners) listener(message);
  };

  const client = createClient({
    url,
    // In RESP3 one connection carries both commands and subscriptions.
    RESP: 3,
    disableOfflineQueue: true,
    pingInterval: PING_MS,
    socket: {
      connectTimeout: TIMEOUT_MS,
      socketTimeout: PING_MS * 3,
      reconnectStrategy: (tries) => Math.min(50 * 2 ** tries, 1000),
    },
  });
  let up: boolean | undefined;
  await new Promise<void>((attempted) => {
    const report = (error?: Error): void => {
      if (error && up !== false)
        log.error("Redis cannot be reached; retrying", { cause: error.message || String(error) });
      if (!error && up === false) log.info("Redis is back");
      up = !error;
      attempted();
    };
    client.on("error", report);
    client.on("ready", () => client.subscribe(channel, announce).then(() => report(), report));
    client.connect().catch(report);
    setTimeout(attempted, TIMEOUT_MS).unref();
  });

  const run = <Result>(...command: (string | number)[]): Promise<Result> =>
    inTime(client.sendCommand<Result>(command.map(String)));
  return {
    put: (key, value, ttlMs) => run("SET", prefix + key, value, "PX", Math.max(1, Math.ceil(ttlMs))),
    get: async (key) => (await run<string | null>("GET", prefix + key)) ?? undefined,
    take: async (key) => (await run<string | null>("GETDEL", prefix + key)) ?? undefined,
    async hit(key, windowMs) {
      const [count, resetMs] = await run<[number, number]>("EVAL", HIT, 1, `${prefix}hits:${key}`, Math.ceil(windowMs));
      return { count, resetMs };
    },
    // Read each time, so that replicas still agree after Redis has lost its data.
    async signingKey() {
      const fresh = randomBytes(32).toString("hex");
      return Buffer.from(await run<string>("EVAL", GET_OR_SET, 1, `${prefix}signing-key`, fresh), "hex");
    },
    publish: (message) => run("PUBLISH", channel, message),
    subscribe: (listener) => void listeners.push(listener),
    isUp: () => up === true && client.isReady,
    async close() {
      up = false;
      if (client.isOpen) client.destroy();
    },
  };
}
