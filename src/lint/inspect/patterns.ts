/** Why a pattern does not compile. Generated validators use the `u` flag, as JSON Schema advises. */
export function patternFault(pattern: string, flags = "u"): string | undefined {
  try {
    new RegExp(pattern, flags);
    return undefined;
  } catch (error) {
    return (error as Error).message.replace(/^.*: /s, "").toLowerCase();
  }
}

/** Drops each backslash that the `u` flag refuses and that changes nothing, as in `\:` and `\_`. */
export function withoutNeedlessEscapes(pattern: string): string {
  let inClass = false;
  return pattern.replace(/\\.|[[\]]/gs, (token) => {
    if (token.length === 1) inClass = token === "[";
    return /^\\[ "#%&',;@_`~:=!<>]/.test(token) || (token === "\\-" && !inClass) ? token.slice(1) : token;
  });
}
