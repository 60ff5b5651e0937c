// The forms that a secret takes on its way into a log or an error message.
import { unescape as percentDecode } from "node:querystring";

/** Hunting for anything shorter would garble the text, and give the secret away by where the gaps fall. */
const SHORTEST_SECRET = 3;
/** Base64 loses a little at each end, and what is left of a shorter secret could be any word. */
const SHORTEST_IN_BASE64 = 8;

/** A secret, and what code may take from it: the text without a stray line end, and a URL's password. */
function partsOf(secret: string): string[] {
  const password = secret.includes("@") && URL.canParse(secret) ? new URL(secret).password : "";
  return [secret, secret.trim(), password, percentDecode(password)];
}

/** What stands in the base64 of any text that holds these bytes, such as the `user:password` of Basic authentication. */
function withinBase64(bytes: Buffer): string[] {
  if (bytes.length < SHORTEST_IN_BASE64) return [];
  return [0, 1, 2].map((skipped) => {
    const encoded = Buffer.concat([Buffer.alloc(skipped), bytes]).toString("base64");
    return encoded.slice(Math.ceil((skipped * 4) / 3), Math.floor(((skipped + bytes.length) * 4) / 3));
  });
}

/** A text as it is, and as it stands in JSON, a URL and a form. */
export function escapingsOf(text: string): [plain: string, inJson: string, inUrl: string, inForm: string] {
  const inForm = new URLSearchParams({ "": text }).toString().slice(1);
  return [text, JSON.stringify(text).slice(1, -1), encodeURIComponent(Buffer.from(text).toString()), inForm];
}

export function spellingsOf(secret: string): string[] {
  return [...new Set(partsOf(secret))]
    .filter((part) => part.length >= SHORTEST_SECRET)
    .flatMap((part) => [...escapingsOf(part), ...withinBase64(Buffer.from(part))]);
}
