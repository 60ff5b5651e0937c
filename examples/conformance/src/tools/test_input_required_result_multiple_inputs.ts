import type { TestInputRequiredResultMultipleInputsTool } from "../generated/index.js";
import { LIST_ROOTS, sample } from "../requests.js";

const testInputRequiredResultMultipleInputs: TestInputRequiredResultMultipleInputsTool = async (
  _input,
  { ask, request },
) => {
  const answers = await Promise.all([
    ask("user_name"),
    request("greeting", sample("Generate a greeting")),
    request("client_roots", LIST_ROOTS),
  ]);
  return JSON.stringify(answers);
};

export default testInputRequiredResultMultipleInputs;
