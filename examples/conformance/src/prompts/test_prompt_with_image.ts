import { image, type TestPromptWithImagePrompt } from "../generated/index.js";

const testPromptWithImage: TestPromptWithImagePrompt = (_args, { app }) => [
  image(app.pixel, "image/png"),
  "Please analyze the image above.",
];

export default testPromptWithImage;
