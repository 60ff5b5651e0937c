import type { TestEmbeddedResourceTool } from "../generated/index.js";

const testEmbeddedResource: TestEmbeddedResourceTool = (_input, ctx) => ctx.embed("static-text");

export default testEmbeddedResource;
