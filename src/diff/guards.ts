// What stands between a model and a tool: its effect, hints, confirmation and limits.
import {
  describeDuration,
  describeRate,
  effectiveHints,
  effectiveRateLimit,
  effectiveTimeout,
} from "../model/guards.js";
import type { Tool } from "../model/server.js";
import type { Confirmation, Effect } from "../runtime/catalog.js";
import type { Finding } from "./change.js";
import { breaking, compatible, differs, unjudged, weakening } from "./findings.js";

/** Neither `delete` nor `send` includes the other, so a move between them is growth. */
const REACH: Readonly<Record<Effect, number>> = { read: 0, create: 1, update: 2, delete: 3, send: 3, execute: 4 };

function effectFindings(before: Effect, after: Effect): Finding[] {
  if (before === after) return [];
  const message = `changed effect from ${before} to ${after}`;
  if (REACH[after] >= REACH[before]) return [weakening(`${message}, so it can do what users never approved`)];
  return [
    after === "read"
      ? unjudged(`${message}, which ends its audit: right only if it no longer writes`)
      : compatible(message),
  ];
}

/** Without effects, the first two hints say what the effects would. */
export function hintFindings(before: Tool, after: Tool): Finding[] {
  const [had, has] = [effectiveHints(before), effectiveHints(after)];
  const findings: Finding[] = [];
  const compare = (hint: keyof typeof had, risky: boolean, worse: string, better: Finding): void => {
    if (had[hint] !== has[hint]) findings.push(has[hint] === risky ? weakening(worse) : better);
  };
  if (before.effect && after.effect) findings.push(...effectFindings(before.effect, after.effect));
  else {
    compare(
      "readOnlyHint",
      false,
      "is no longer read-only",
      unjudged("is now read-only, so hosts may stop asking: right only if it no longer writes"),
    );
    if (!has.readOnlyHint)
      compare("destructiveHint", true, "may now be destructive", compatible("is no longer destructive"));
  }
  if (!had.readOnlyHint && !has.readOnlyHint) {
    compare(
      "idempotentHint",
      false,
      "is no longer idempotent, so a retry may repeat its work",
      compatible("is now idempotent"),
    );
  }
  compare(
    "openWorldHint",
    true,
    "may now reach outside the server's own data",
    compatible("now stays within the server's own data"),
  );
  return findings;
}

function confirmFindings(before: Confirmation | undefined, after: Confirmation | undefined): Finding[] {
  if (!after) return before ? [weakening("no longer asks the user to confirm")] : [];
  if (!after.fallback && (!before || before.fallback)) {
    return [breaking(`now ${before ? "always " : ""}asks the user to confirm, so clients that cannot ask are refused`)];
  }
  if (!before) return [compatible("now asks the user to confirm, where the client can ask")];
  if (after.fallback && !before.fallback)
    return [weakening("now runs unconfirmed for clients that cannot ask their user")];
  return differs(before.message, after.message) ? [compatible("changed its confirmation question")] : [];
}

function rateFindings(before: Tool, after: Tool): Finding[] {
  const [had, has] = [effectiveRateLimit(before), effectiveRateLimit(after)];
  if (!differs(had, has)) return [];
  const message = `changed rate limit from ${describeRate(had)} to ${describeRate(has)}`;
  if (!had || !has) return [has ? breaking(message) : weakening(message)];
  // A limit bounds both the burst and the steady rate, and one may rise as the other falls.
  const trends = [has.calls - had.calls, has.calls * had.perMs - had.calls * has.perMs];
  const [isTighter, isLooser] = [trends.some((trend) => trend < 0), trends.some((trend) => trend > 0)];
  if (isTighter && isLooser)
    return [breaking(`${message}, which allows ${has.calls < had.calls ? "smaller bursts" : "fewer calls over time"}`)];
  return [isTighter ? breaking(message) : weakening(message)];
}

function timeoutFindings(before: Tool, after: Tool): Finding[] {
  const [had, has] = [effectiveTimeout(before), effectiveTimeout(after)];
  if (had === has) return [];
  const message = `changed timeout from ${describeDuration(had)} to ${describeDuration(has)}`;
  return [has < had ? breaking(`${message}, so slow calls that finished now fail`) : compatible(message)];
}

/** For two manifests. A listing shows none of this. */
export function guardFindings(before: Tool, after: Tool): Finding[] {
  return [
    ...confirmFindings(before.confirm, after.confirm),
    ...rateFindings(before, after),
    ...timeoutFindings(before, after),
  ];
}
