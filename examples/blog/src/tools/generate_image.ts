import type { GenerateImageTool } from "../generated/index.js";

const generateImage: GenerateImageTool = ({ title }, { app, link }) => {
  const job = link("image-job", { jobId: app.covers.start(title) });
  return [`The cover is being drawn. Read ${job.uri} for its state, or subscribe to it.`, job];
};

export default generateImage;
