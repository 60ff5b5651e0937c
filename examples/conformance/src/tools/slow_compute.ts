import { setTimeout as sleep } from "node:timers/promises";
import type { SlowComputeTool } from "../generated/index.js";

const slowCompute: SlowComputeTool = async ({ seconds, label }, { signal }) => {
  await sleep(seconds * 1000, undefined, { signal });
  return `${label} took ${seconds} s.`;
};

export default slowCompute;
