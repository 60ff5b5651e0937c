import type { TestInputRequiredResultCapabilitiesTool } from "../generated/index.js";
import { sample } from "../requests.js";

const testInputRequiredResultCapabilities: TestInputRequiredResultCapabilitiesTool = async (
  _input,
  { ask, request, clientCapabilities: { elicitation, sampling } },
) => {
  const answers = await Promise.all([
    elicitation && ask("user_name"),
    sampling && request("greeting", sample("Generate a greeting")),
  ]);
  return JSON.stringify(answers);
};

export default testInputRequiredResultCapabilities;
