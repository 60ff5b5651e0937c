import { setTimeout as sleep } from "node:timers/promises";
import type { TestToolWithLoggingTool } from "../generated/index.js";

const testToolWithLogging: TestToolWithLoggingTool = async (_input, { logToClient }) => {
  for (const message of ["Tool execution started", "Tool processing data", "Tool execution completed"]) {
    logToClient("info", message);
    await sleep(50);
  }
  return "Finished.";
};

export default testToolWithLogging;
