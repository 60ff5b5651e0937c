import type { TestCustomHeaderTool } from "../generated/index.js";

const testCustomHeader: TestCustomHeaderTool = ({ region }) => `Region: ${region}`;

export default testCustomHeader;
