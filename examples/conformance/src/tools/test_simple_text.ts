import type { TestSimpleTextTool } from "../generated/index.js";

const testSimpleText: TestSimpleTextTool = () => "This is a simple text response for testing.";

export default testSimpleText;
