import type { TestInputRequiredResultRequestStateTool } from "../generated/index.js";

const testInputRequiredResultRequestState: TestInputRequiredResultRequestStateTool = async (_input, { ask }) =>
  `state-ok: ${JSON.stringify(await ask("confirm"))}`;

export default testInputRequiredResultRequestState;
