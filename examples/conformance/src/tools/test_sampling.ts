import type { TestSamplingTool } from "../generated/index.js";
import { sample } from "../requests.js";

const testSampling: TestSamplingTool = async ({ prompt }, { request }) => {
  const { content } = await request("completion", sample(prompt));
  return `LLM response: ${JSON.stringify(content)}`;
};

export default testSampling;
