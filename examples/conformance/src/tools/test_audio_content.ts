import { audio, type TestAudioContentTool } from "../generated/index.js";

const testAudioContent: TestAudioContentTool = (_input, { app }) => audio(app.silence, "audio/wav");

export default testAudioContent;
