import type { JsonSchema202012ToolTool } from "../generated/index.js";

const jsonSchema202012Tool: JsonSchema202012ToolTool = (contact) => JSON.stringify(contact);

export default jsonSchema202012Tool;
