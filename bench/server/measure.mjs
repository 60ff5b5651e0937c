import { median } from "../report.mjs";
import { drive, httpClient, IN_FLIGHT, stdioClient } from "./clients.mjs";
import { launch } from "./launch.mjs";

const WARM_UP_MS = 1500;
const ROUND_MS = 400;
const ROUNDS = 5;
const STARTS = 21;

/** Opens connections for as long as `use` runs. */
export async function overHttp(server, era, use, inFlight = IN_FLIGHT) {
  const clients = await Promise.all(Array.from({ length: inFlight }, () => httpClient(server, era)));
  try {
    return await use(clients);
  } finally {
    for (const client of clients) client.close();
  }
}

/** Takes samples of each in turn, so that a busy moment falls on all alike, and gives their medians. */
async function inTurn(subjects, rounds, sample) {
  const samples = subjects.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, subject] of subjects.entries()) samples[index].push(await sample(subject));
  }
  return samples.map(median);
}

/** The CPU time, in microseconds, that each server spends on one request, on all its threads and in the kernel. */
export async function cpuPerRequest(cases) {
  const subjects = [];
  for (const { name, work, era = "modern", stdio = false, inFlight, ...options } of cases) {
    const server = await launch(name, { ...options, http: !stdio });
    const pipelined = stdio && Array(IN_FLIGHT).fill(await stdioClient(server, era));
    const timed = async (clients, ms) => {
      const before = await server.ask("cpu");
      const count = await drive(clients, work, { ms });
      return ((await server.ask("cpu")).cpuUs - before.cpuUs) / count;
    };
    const run = (ms) =>
      stdio ? timed(pipelined, ms) : overHttp(server, era, (clients) => timed(clients, ms), inFlight);
    await run(WARM_UP_MS);
    subjects.push({ server, run });
  }
  const medians = await inTurn(subjects, ROUNDS, ({ run }) => run(ROUND_MS));
  await Promise.all(subjects.map(({ server }) => server.stop()));
  return medians;
}

/** Milliseconds from spawning each server on stdio to its first list of tools. */
export function startToList(cases) {
  return inTurn(cases, STARTS, async ({ name, work, era, size }) => {
    const server = await launch(name, { size, probed: false });
    await drive([await stdioClient(server, era)], work, { count: 1 });
    const elapsed = performance.now() - server.startedAt;
    await server.stop();
    return elapsed;
  });
}
