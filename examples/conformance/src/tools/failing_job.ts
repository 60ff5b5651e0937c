import { setTimeout as sleep } from "node:timers/promises";
import { type FailingJobTool, PublicError } from "../generated/index.js";

const failingJob: FailingJobTool = async (_input, { signal }) => {
  await sleep(1000, undefined, { signal });
  throw new PublicError("The job failed, as it always does.");
};

export default failingJob;
