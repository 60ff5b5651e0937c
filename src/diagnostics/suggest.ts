import { distance } from "fastest-levenshtein";

/** The candidate that `word` is most likely a typo of. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(word.length / 3)) + 1;
  const isShort = word.length < 4;
  for (const candidate of candidates) {
    const apart = distance(word.toLowerCase(), candidate.toLowerCase());
    // Any two short words are two edits apart: `lat` is no typo of `not`.
    if (isShort && apart > 1 && !candidate.toLowerCase().startsWith(word.charAt(0).toLowerCase())) continue;
    if (apart < bestDistance && apart < word.length) [best, bestDistance] = [candidate, apart];
  }
  return best;
}

/** A hint for an unknown word: the likely one, or else `otherwise`. */
export function didYouMean(word: string, candidates: Iterable<string>, otherwise: string): string {
  const match = closest(word, candidates);
  return match === undefined ? otherwise : `Did you mean \`${match}\`?`;
}
