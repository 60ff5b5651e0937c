import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { median } from "../report.mjs";
import { REPO } from "./inputs.mjs";

export const mcpgen = (...args) => [join(REPO, "dist/cli.js"), ...args];
export const peer = (path, ...args) => [join(REPO, "bench/node_modules", path), ...args];

/** Runs Node to its end. A run that ends with another status than expected is no measurement. */
export function runNode(args, cwd, expectedStatus = 0) {
  // A variable such as NODE_EXTRA_CA_CERTS doubles the time that Node takes to start, which would flatter the ratios.
  const options = {
    cwd,
    env: { PATH: process.env.PATH },
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  };
  const began = performance.now();
  const { status, output } = spawnSync(process.execPath, ["-r", join(REPO, "bench/cli/peak.cjs"), ...args], options);
  const ms = performance.now() - began;
  if (status !== expectedStatus) throw new Error(`${args.join(" ")} failed:\n${output[1].slice(-2000)}${output[2]}`);
  return { ms, megabytes: Number(output[3]) / 1024, stdout: output[1] };
}

/** The median time and memory of each job. Jobs take turns, and `prepare`, which gives the folder, is not timed. */
export function measure(jobs, rounds) {
  const runs = Array.from({ length: rounds }, (_, round) =>
    jobs.map(({ prepare, args, status }) => runNode(args, prepare(round), status)),
  );
  const middle = (job, key) => median(runs.map((results) => results[job][key]));
  return jobs.map((_, job) => ({ ms: middle(job, "ms"), megabytes: middle(job, "megabytes") }));
}
