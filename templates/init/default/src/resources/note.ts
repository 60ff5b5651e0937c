import type { NoteResource } from "../generated/index.js";

const handler: NoteResource = ({ id }, ctx) => {
  const note = ctx.app.notebook.get(id);
  return note && `# ${note.title}\n\n${note.text}`;
};

export default handler;
