import { type App, PublicError, type TemplateStatus } from "./generated/index.js";

export interface TemplateRow {
  name: string;
  version: number;
  active: number;
  exposed: number;
  summary: string;
  body: string;
}

export function statusOf({ db }: App, name: string): TemplateStatus {
  const row = db.prepare("SELECT * FROM current_templates WHERE name = ?").get(name) as TemplateRow | undefined;
  if (!row) throw new PublicError(`There is no template named ${name}.`);
  return { name, version: row.version, active: row.active === 1, exposed: row.exposed === 1 };
}
