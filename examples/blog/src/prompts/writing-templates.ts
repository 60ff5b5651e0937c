import type { WritingTemplatesPrompt, WritingTemplatesPromptList } from "../generated/index.js";
import type { TemplateRow } from "../templates.js";

const writingTemplates: WritingTemplatesPrompt = ({ name, arguments: { topic } }, { app }) => {
  const row = app.db.prepare("SELECT * FROM offered_templates WHERE name = ?").get(name) as TemplateRow | undefined;
  return row && `${row.body}\n\nWrite a post about: ${topic}`;
};

export default writingTemplates;

export const list: WritingTemplatesPromptList = ({ app }) => {
  const rows = app.db.prepare("SELECT * FROM offered_templates ORDER BY name").all() as TemplateRow[];
  const topic = { name: "topic", description: "What the post is about", required: true };
  return rows.map(({ name, summary }) => ({ name, description: summary, arguments: [topic] }));
};
