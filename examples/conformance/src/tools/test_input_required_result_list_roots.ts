import type { TestInputRequiredResultListRootsTool } from "../generated/index.js";
import { LIST_ROOTS } from "../requests.js";

const testInputRequiredResultListRoots: TestInputRequiredResultListRootsTool = async (_input, { request }) => {
  const { roots } = await request("client_roots", LIST_ROOTS);
  return `Roots: ${roots.map(({ uri }) => uri).join(", ")}`;
};

export default testInputRequiredResultListRoots;
