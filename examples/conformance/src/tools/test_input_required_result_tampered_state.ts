import type { TestInputRequiredResultTamperedStateTool } from "../generated/index.js";

const testInputRequiredResultTamperedState: TestInputRequiredResultTamperedStateTool = async (_input, { ask }) =>
  `Answer: ${JSON.stringify(await ask("confirm"))}`;

export default testInputRequiredResultTamperedState;
