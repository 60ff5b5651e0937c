import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect, startHttp } from "../support/clients.js";
import { buildProject, makeFolder } from "../support/project.js";
import { as, call, FILES, MCP_TOKENS, modern, send } from "./fixture.js";

const hasRedis = !spawnSync("redis-server", ["--version"]).error;
const PASSWORD = "password-of-redis";
const PATIENT = { timeout: 15_000, interval: 100 };

if (!hasRedis) {
  test("redis-server is installed, if this is CI", () => {
    process.stderr.write("Skipped the tests of replicas: redis-server is not installed.\n");
    expect(process.env.CI).toBeFalsy();
  });
}

describe.skipIf(!hasRedis)("two replicas", () => {
  let [port, redis, folder, a, b] = [];

  async function startRedis() {
    const settings = { port, bind: "127.0.0.1", requirepass: PASSWORD, save: "", dir: makeFolder() };
    const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
    redis = spawn("redis-server", args);
    await new Promise((ready) =>
      redis.stdout.on("data", (chunk) => String(chunk).includes("Ready to accept") && ready()),
    );
  }
  const stopRedis = () => redis.kill("SIGKILL") && once(redis, "close");
  const startReplica = () =>
    startHttp(folder, { env: { MCP_TOKENS, MCP_REDIS_URL: `redis://:${PASSWORD}@127.0.0.1:${port}` } });

  beforeAll(async () => {
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    port = probe.address().port;
    await once(probe.close(), "close");
    [folder] = await Promise.all([buildProject(FILES), startRedis()]);
    [a, b] = await Promise.all([startReplica(), startReplica()]);
  });
  afterAll(stopRedis);

  const use = ({ url }, name) => send(url, call(name, {}, as("ann")));
  const healthOf = async ({ url }) => JSON.parse((await send(new URL("/health", url), { method: "GET" })).body).status;

  /** Begins a confirmed call, and gives a function that sends the approval to any replica. */
  async function beginDelete(replica) {
    const { requestState, inputRequests } = (await use(replica, "delete_board")).result;
    const inputResponses = { [Object.keys(inputRequests)[0]]: { action: "accept", content: {} } };
    const params = { name: "delete_board", arguments: {}, requestState, inputResponses };
    return async ({ url }) => (await send(url, modern("tools/call", params, as("ann")))).said;
  }

  async function expectChangeToCross(from, to) {
    const client = await connect(to.url, { client: "legacy", token: "token-of-bob" });
    await client.subscribeResource({ uri: "test://board" });
    const heard = () => use(from, "update_board").then(() => client.notifications.map(({ params }) => params.uri));
    await expect.poll(heard, PATIENT).toContain("test://board");
    await client.close();
  }

  test("a confirmation begun on one ends on the other", async () => {
    expect(await (await beginDelete(a))(b)).toBe("deleted");
  });

  test("an approval sent to both at once works once", async () => {
    const approve = await beginDelete(a);
    expect((await Promise.all([a, b, a, b].map(approve))).filter(Boolean)).toEqual(["deleted"]);
  });

  test("they share a rate limit", async () => {
    const answers = [];
    for (const replica of [a, b, a, b]) answers.push((await use(replica, "get_quota")).said);
    expect(answers).toEqual(["counted", "counted", "counted", expect.stringContaining("Rate limit reached")]);
  });

  test("a change on one reaches a client of the other", () => expectChangeToCross(a, b));

  test("a Redis that stops answering refuses a write instead of hanging it", async () => {
    redis.kill("SIGSTOP");
    const { said } = await use(a, "update_board");
    redis.kill("SIGCONT");
    expect(said).toContain("did not run");
    await expect.poll(async () => (await use(a, "update_board")).said, PATIENT).toBe("updated");
  });

  test("in an outage writes are refused and reads served; afterwards all recover, one started meanwhile too", async () => {
    const approveOld = await beginDelete(a);
    await stopRedis();
    const late = await startReplica();
    for (const replica of [a, late]) {
      expect((await use(replica, "update_board")).said).toContain("did not run");
      expect((await use(replica, "get_secret")).said).toBe("the secret");
      expect(await healthOf(replica)).toBe("degraded");
    }

    await startRedis();
    await expect.poll(() => Promise.all([a, b, late].map(healthOf)), PATIENT).toEqual(["ok", "ok", "ok"]);
    expect(await approveOld(b)).toBeUndefined();
    expect(await (await beginDelete(late))(a)).toBe("deleted");
    await expectChangeToCross(late, b);
    await expectChangeToCross(b, late);
    expect(a.stderr().match(/Redis cannot be reached|Redis is back/g)).toEqual([
      "Redis cannot be reached",
      "Redis is back",
    ]);
    expect(a.stderr() + late.stderr()).not.toContain(PASSWORD);
    expect(await late.stop("SIGTERM")).toEqual([0, null]);
  });
});
