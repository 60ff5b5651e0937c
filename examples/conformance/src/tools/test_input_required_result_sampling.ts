import type { TestInputRequiredResultSamplingTool } from "../generated/index.js";
import { sample } from "../requests.js";

const testInputRequiredResultSampling: TestInputRequiredResultSamplingTool = async (_input, { request }) => {
  const { content } = await request("capital_question", sample("What is the capital of France?"));
  return JSON.stringify(content);
};

export default testInputRequiredResultSampling;
