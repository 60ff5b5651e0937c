import type { ConfirmDeleteTool } from "../generated/index.js";

const confirmDelete: ConfirmDeleteTool = async ({ filename }, { ask }) => {
  const answer = await ask("confirmation", { message: `Delete ${JSON.stringify(filename)}?` });
  return answer?.confirm ? `The user would delete ${filename}.` : `The user would keep ${filename}.`;
};

export default confirmDelete;
