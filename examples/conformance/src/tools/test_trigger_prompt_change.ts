import type { TestTriggerPromptChangeTool } from "../generated/index.js";

const testTriggerPromptChange: TestTriggerPromptChangeTool = (_input, { notify }) => {
  notify.promptsChanged();
  return "Announced.";
};

export default testTriggerPromptChange;
