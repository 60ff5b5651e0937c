import type { TestInputRequiredResultElicitationTool } from "../generated/index.js";

const testInputRequiredResultElicitation: TestInputRequiredResultElicitationTool = async (_input, { ask }) => {
  const user = await ask("user_name");
  return `Hello, ${user?.name ?? "stranger"}!`;
};

export default testInputRequiredResultElicitation;
