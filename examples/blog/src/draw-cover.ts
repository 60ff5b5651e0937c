import { createHash } from "node:crypto";
import { setImmediate as yieldToRequests } from "node:timers/promises";
import { promisify } from "node:util";
import { crc32, deflate } from "node:zlib";

const [WIDTH, HEIGHT] = [1200, 630];
const PNG_SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([uint32(body.length - type.length), body, uint32(crc32(body))]);
}

/** One row of ripples from three points, in three colours. The title's hash picks them all. */
function drawRow(seed: Buffer, y: number): Buffer {
  const pick = (index: number): number => seed.readUInt8(index) / 255;
  // The first byte names the row's filter: none.
  const row = Buffer.alloc(1 + WIDTH * 3);
  for (let x = 0; x < WIDTH; x++) {
    let height = 0;
    for (const at of [0, 2, 4]) height += Math.sin(Math.hypot(x - pick(at) * WIDTH, y - pick(at + 1) * HEIGHT) / 70);
    const band = Math.round(height * 2) / 3;
    for (const channel of [0, 1, 2]) row[1 + x * 3 + channel] = 150 + 90 * Math.sin(band + pick(6 + channel) * 4);
  }
  return row;
}

/** An abstract cover, as a PNG. */
export async function drawCover(title: string, onProgress: (percent: number) => void): Promise<Buffer> {
  const seed = createHash("sha256").update(title).digest();
  const rows: Buffer[] = [];
  for (let y = 0; y < HEIGHT; y++) {
    if (y % (HEIGHT / 10) === 0) onProgress((y * 100) / HEIGHT);
    rows.push(drawRow(seed, y));
    await yieldToRequests();
  }
  const eightBitRgb = Buffer.from([8, 2, 0, 0, 0]);
  const pixels = await promisify(deflate)(Buffer.concat(rows));
  const header = chunk("IHDR", uint32(WIDTH), uint32(HEIGHT), eightBitRgb);
  return Buffer.concat([PNG_SIGNATURE, header, chunk("IDAT", pixels), chunk("IEND")]);
}
