import type { GreetTool } from "../generated/index.js";

const greet: GreetTool = ({ name }) => `Hello, ${name}!`;

export default greet;
