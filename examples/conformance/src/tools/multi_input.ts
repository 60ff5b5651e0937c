import type { MultiInputTool } from "../generated/index.js";

const multiInput: MultiInputTool = async (_input, { ask }) =>
  JSON.stringify(await Promise.all([ask("name"), ask("consent")]));

export default multiInput;
