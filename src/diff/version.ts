import type { Bump, Diff } from "./change.js";

type Version = [major: number, minor: number, patch: number];

function parse(version: string): Version | undefined {
  return /^v?(\d+)\.(\d+)\.(\d+)(?:[-+].*)?$/.exec(version)?.slice(1).map(Number) as Version | undefined;
}

/** Before 1.0.0, a break takes the next minor version, as npm's caret ranges expect. */
function next([major, minor, patch]: Version, bump: Bump): Version {
  if (bump === "none") return [major, minor, patch];
  if (bump === "major") return major > 0 ? [major + 1, 0, 0] : [0, minor + 1, 0];
  return bump === "minor" && major > 0 ? [major, minor + 1, 0] : [major, minor, patch + 1];
}

export function judgeVersion(before: string, after: string, bump: Bump): Diff["version"] {
  const [from, to] = [parse(before), parse(after)];
  // A pre-release promises nothing.
  if (!from || /^[^+]*-/.test(before)) return undefined;
  const needed = next(from, bump);
  const lead = to?.map((part, index) => part - (needed[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
  return { before, after, needed: needed.join("."), enough: to !== undefined && lead >= 0 };
}
