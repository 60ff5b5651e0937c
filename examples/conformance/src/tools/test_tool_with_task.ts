import type { TestToolWithTaskTool } from "../generated/index.js";

const testToolWithTask: TestToolWithTaskTool = async (_input, { ask }) => {
  const user = await ask("user_name");
  return `Hello, ${user?.name ?? "stranger"}!`;
};

export default testToolWithTask;
