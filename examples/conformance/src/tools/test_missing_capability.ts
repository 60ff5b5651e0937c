import type { TestMissingCapabilityTool } from "../generated/index.js";
import { sample } from "../requests.js";

const testMissingCapability: TestMissingCapabilityTool = async (_input, { request }) =>
  JSON.stringify(await request("completion", sample("Say hello.")));

export default testMissingCapability;
