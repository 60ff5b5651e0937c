import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import type { App, SetupContext } from "./generated/index.js";

export default function setup({ env, root }: SetupContext): { db: Database.Database } {
  const db = new Database(env.DATABASE_URL ?? ":memory:");
  // Replicas may share one file, so wait for a writer rather than fail.
  db.exec("PRAGMA busy_timeout = 5000");
  for (const file of ["schema.sql", "seed.sql"]) db.exec(readFileSync(join(root, file), "utf8"));
  return { db };
}

export function teardown({ db }: App): void {
  db.close();
}
