import type { ProtocolErrorJobTool } from "../generated/index.js";

const protocolErrorJob: ProtocolErrorJobTool = () => {
  throw new Error("The job crashed, as it always does.");
};

export default protocolErrorJob;
