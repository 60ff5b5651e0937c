import type { AddTemplateVersionTool } from "../generated/index.js";
import { statusOf } from "../templates.js";

const addTemplateVersion: AddTemplateVersionTool = ({ name, summary, body }, { app, notify }) => {
  app.db.prepare("INSERT OR IGNORE INTO templates (name) VALUES (?)").run(name);
  app.db
    .prepare("INSERT INTO versions SELECT :name, count(*) + 1, 0, :summary, :body FROM versions WHERE name = :name")
    .run({ name, summary, body });
  // The current version is now a draft, so the template is no longer offered.
  notify.promptsChanged();
  return statusOf(app, name);
};

export default addTemplateVersion;
