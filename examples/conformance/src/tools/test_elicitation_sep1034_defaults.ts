import type { TestElicitationSep1034DefaultsTool } from "../generated/index.js";

const testElicitationSep1034Defaults: TestElicitationSep1034DefaultsTool = async (_input, { ask }) =>
  `Elicitation completed: ${JSON.stringify(await ask("profile"))}`;

export default testElicitationSep1034Defaults;
