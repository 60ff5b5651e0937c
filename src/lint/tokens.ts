/**
 * Roughly what a value costs in a model's context, as JSON. Tokenizers differ, so this is a rule of thumb: four
 * ASCII characters to a token, and one token for any other character.
 */
export function estimateTokens(value: unknown): number {
  const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  const other = text.replace(/\p{ASCII}+/gu, "").length;
  return Math.ceil((text.length - other) / 4) + other;
}
