import type { TestInputRequiredResultMultiRoundTool } from "../generated/index.js";

const testInputRequiredResultMultiRound: TestInputRequiredResultMultiRoundTool = async (_input, { ask }) => {
  const user = await ask("step1");
  const favorite = await ask("step2");
  return `${user?.name} likes ${favorite?.color}.`;
};

export default testInputRequiredResultMultiRound;
