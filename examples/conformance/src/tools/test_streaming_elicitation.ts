import type { TestStreamingElicitationTool } from "../generated/index.js";

const testStreamingElicitation: TestStreamingElicitationTool = async (_input, { ask, progress }) => {
  progress(1, 2);
  return JSON.stringify(await ask("confirm")) ?? "Declined.";
};

export default testStreamingElicitation;
