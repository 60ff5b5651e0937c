import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { lock } from "proper-lockfile";

/** About a minute, which outlasts the ten seconds after which the lock of a killed process is taken over. */
const RETRIES = { retries: 3000, factor: 1, minTimeout: 20 };

/** Each host starts a dev of its own, and all see a save at once. They take turns to write the project. */
export async function whileLocked<Result>(root: string, work: () => Result | Promise<Result>): Promise<Result> {
  const folder = join(root, "dist");
  mkdirSync(folder, { recursive: true });
  // Removing dist/ takes the lock with it, which harms nothing.
  const ignore = (): void => {};
  const release = await lock(folder, { lockfilePath: join(folder, ".lock"), retries: RETRIES, onCompromised: ignore });
  try {
    return await work();
  } finally {
    await release().catch(ignore);
  }
}
