import { image, type TestImageContentTool } from "../generated/index.js";

const testImageContent: TestImageContentTool = (_input, { app }) => image(app.pixel, "image/png");

export default testImageContent;
