import { image, type TestMultipleContentTypesTool } from "../generated/index.js";

const testMultipleContentTypes: TestMultipleContentTypesTool = async (_input, { app, embed }) => [
  "Multiple content types test:",
  image(app.pixel, "image/png"),
  await embed("template-data", { id: "123" }),
];

export default testMultipleContentTypes;
