import type { UpdateTemplateStatusTool } from "../generated/index.js";
import { statusOf } from "../templates.js";

const updateTemplateStatus: UpdateTemplateStatusTool = (changes, { app, notify }) => {
  const { name, version, active, exposed } = { ...statusOf(app, changes.name), ...changes };
  app.db.prepare("UPDATE versions SET active = ? WHERE name = ? AND version = ?").run(Number(active), name, version);
  app.db.prepare("UPDATE templates SET exposed = ? WHERE name = ?").run(Number(exposed), name);
  notify.promptsChanged();
  return { name, version, active, exposed };
};

export default updateTemplateStatus;
