import type { CountWordsTool } from "../generated/index.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

const handler: CountWordsTool = ({ text }) => {
  let words = 0;
  for (const segment of segmenter.segment(text)) if (segment.isWordLike) words++;
  return { words };
};

export default handler;
