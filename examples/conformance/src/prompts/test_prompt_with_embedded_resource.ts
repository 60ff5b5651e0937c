import type { TestPromptWithEmbeddedResourcePrompt } from "../generated/index.js";

const testPromptWithEmbeddedResource: TestPromptWithEmbeddedResourcePrompt = ({ resourceUri }) => [
  {
    type: "resource",
    resource: { uri: resourceUri, mimeType: "text/plain", text: "Embedded resource content for testing." },
  },
  "Please process the embedded resource above.",
];

export default testPromptWithEmbeddedResource;
