import type { TestInputRequiredResultPromptPrompt } from "../generated/index.js";

const testInputRequiredResultPrompt: TestInputRequiredResultPromptPrompt = async (_args, { ask }) => {
  const answer = await ask("user_context");
  return `Work within this context: ${answer?.context ?? "none"}`;
};

export default testInputRequiredResultPrompt;
