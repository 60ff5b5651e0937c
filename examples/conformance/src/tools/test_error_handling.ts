import { PublicError, type TestErrorHandlingTool } from "../generated/index.js";

const testErrorHandling: TestErrorHandlingTool = () => {
  throw new PublicError("This tool intentionally returns an error for testing");
};

export default testErrorHandling;
