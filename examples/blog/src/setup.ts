import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { CoverJobs } from "./cover-jobs.js";
import type { App, SetupContext } from "./generated/index.js";

export default function setup(ctx: SetupContext): { db: Database.Database; covers: CoverJobs } {
  const db = new Database(ctx.env.BLOG_DATABASE);
  db.exec(readFileSync(join(ctx.root, "schema.sql"), "utf8"));
  return { db, covers: new CoverJobs(db, ctx) };
}

export async function teardown({ db, covers }: App): Promise<void> {
  await covers.finish();
  db.close();
}
