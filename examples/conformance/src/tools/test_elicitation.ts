import type { TestElicitationTool } from "../generated/index.js";

const testElicitation: TestElicitationTool = async ({ message }, { ask }) =>
  `User response: ${JSON.stringify(await ask("account", { message }))}`;

export default testElicitation;
