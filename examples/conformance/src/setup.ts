import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { SetupContext } from "./generated/index.js";

export default function setup({ root }: SetupContext): { pixel: Buffer; silence: Buffer } {
  return { pixel: readFileSync(join(root, "media/pixel.png")), silence: readFileSync(join(root, "media/silence.wav")) };
}
