import type { JobState } from "../cover-jobs.js";
import type { ImageJobResource } from "../generated/index.js";

const imageJob: ImageJobResource = ({ jobId }, { app, uri }) => {
  const query = app.db.prepare("SELECT state, percent FROM jobs WHERE id = ?");
  const job = query.get(jobId) as { state: JobState; percent: number } | undefined;
  if (!job) return undefined;
  const { state, percent } = job;
  return { jobId, state, percent, image: state === "done" ? uri("cover", { jobId }) : undefined };
};

export default imageJob;
