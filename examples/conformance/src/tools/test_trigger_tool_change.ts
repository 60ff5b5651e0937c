import type { TestTriggerToolChangeTool } from "../generated/index.js";

const testTriggerToolChange: TestTriggerToolChangeTool = (_input, { notify }) => {
  notify.toolsChanged();
  return "Announced.";
};

export default testTriggerToolChange;
