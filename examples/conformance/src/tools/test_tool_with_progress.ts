import { setTimeout as sleep } from "node:timers/promises";
import type { TestToolWithProgressTool } from "../generated/index.js";

const testToolWithProgress: TestToolWithProgressTool = async (_input, { progress }) => {
  for (const percent of [0, 50, 100]) {
    progress(percent, 100);
    await sleep(50);
  }
  return "Finished.";
};

export default testToolWithProgress;
