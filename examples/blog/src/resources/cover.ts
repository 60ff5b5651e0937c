import type { CoverResource } from "../generated/index.js";

const cover: CoverResource = ({ jobId }, { app }) => {
  const query = app.db.prepare("SELECT png FROM jobs WHERE id = ? AND state = 'done'");
  return (query.get(jobId) as { png: Buffer } | undefined)?.png;
};

export default cover;
