import type { TestLoggingToolTool } from "../generated/index.js";

const testLoggingTool: TestLoggingToolTool = (_input, { logToClient }) => {
  logToClient("info", "A message for clients that asked for logs.");
  return "Finished.";
};

export default testLoggingTool;
