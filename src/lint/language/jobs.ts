// Decides whether a tool does more than one job, from a selector, its name or its description.
import type { JsonSchema } from "../../model/schema.js";
import type { Effect, ListedTool } from "../../runtime/catalog.js";
import { type Action, actionOfName, coordinated, isWrite, lasts } from "./actions.js";
import { type Selector, selectorsOf } from "./selectors.js";
import { ABOUT_ACTIONS, REPORT_NOUNS } from "./vocabulary/nouns.js";
import { FILTERS } from "./vocabulary/phrases.js";
import { ALSO_COMPUTE, CATCH_ALL_VERBS, IDIOMS, INCIDENTAL_READS, SAME_JOB } from "./vocabulary/verbs.js";
import { type Wording, wordingOf } from "./wording.js";
import { hasAny, listNames, quote, splitWords, textOf } from "./words.js";

export interface Job {
  /** What the evidence calls it. */
  words: string[];
  verb?: string;
  effect?: Effect;
}

export interface Jobs {
  jobs: Job[];
  mix: "reads and writes" | "writes" | "reads";
  evidence: string;
  fromProse: boolean;
  /** The jobs are steps of one call, not a choice. */
  sequence?: boolean;
  /** Where the evidence is: a parameter's schema, or a key of the tool. */
  at: JsonSchema | "name" | "description";
}

function jobOfOption(option: string): Job {
  const words = splitWords(option);
  const action = actionOfName(words);
  const isReport = (!action || action.doubtful) && REPORT_NOUNS.has(words.at(-1) ?? "");
  return isReport ? { words, effect: "read" } : { words, verb: action?.verb, effect: action?.effect };
}

function isOneJob(jobs: readonly Job[]): boolean {
  const verbs = [...new Set(jobs.flatMap(({ verb }) => verb?.replace(/^un/, "") ?? []))];
  return verbs.length < 2 || SAME_JOB.some((group) => verbs.every((verb) => group.has(verb)));
}

function mixOf(jobs: readonly Job[]): Jobs["mix"] | undefined {
  const reads = jobs.filter(({ effect }) => effect === "read").length;
  const writes = jobs.filter(({ effect }) => effect && effect !== "read").length;
  if (writes === 0) return reads > 1 ? "reads" : undefined;
  if (reads > 0) return "reads and writes";
  return isOneJob(jobs) ? undefined : "writes";
}

/** The options describe something that the tool finds or stores, and the tool does none of them. */
function isData({ schema, repeated, explicit }: Selector, jobs: readonly Job[], wording: Wording): boolean {
  const { named, stated, words } = wording;
  if (FILTERS.test(textOf(schema.description))) return true;
  const own = named?.effect && !named.doubtful ? named : stated.length === 1 ? stated[0] : undefined;
  if (!own?.effect || own.effect === "execute" || (named && CATCH_ALL_VERBS.has(named.verb)))
    return repeated && !explicit;
  if (repeated) return own === named;
  if (hasAny(words, ABOUT_ACTIONS) && own.verb !== "write" && own === named) return true;
  const doesItsOwn = jobs.some(({ effect }) => effect === own.effect);
  return !doesItsOwn && (own.effect === "read" || own.effect === "create" || !explicit);
}

function bySelector(selector: Selector, tool: ListedTool): Jobs | undefined {
  const { options, explicit, fromProse, path, schema } = selector;
  const wording = wordingOf(tool);
  const jobs = options.map(jobOfOption);
  const catchAll = hasAny(wording.words, CATCH_ALL_VERBS) && tool.annotations?.readOnlyHint !== true;
  const opaque = catchAll && explicit && !selector.repeated && (fromProse || options.length > 2);
  const mix = mixOf(jobs) ?? (opaque ? "writes" : undefined);
  if (!mix || isData(selector, jobs, wording)) return undefined;
  const known = jobs.filter(({ effect }) => effect);
  const writes = known.filter(({ effect }) => effect !== "read");
  // `add` beside `multiply` is arithmetic.
  if (mix === "reads and writes" && writes.every(({ verb = "" }) => ALSO_COMPUTE.has(verb))) {
    if (tool.annotations?.readOnlyHint === true || options.some((option) => /^(?:subtract|multiply)/i.test(option)))
      return undefined;
  }
  if (!explicit) {
    const kinds = new Set(known.map(({ effect }) => effect));
    if (kinds.size < 2 || jobs.filter(({ verb }) => verb).length < options.length * 0.75) return undefined;
    if (!catchAll && !(kinds.has("delete") || (kinds.has("read") && wording.named?.effect === undefined)))
      return undefined;
  }
  const choices = options.length > 1 ? `chooses between ${listNames(options)}` : "chooses the job";
  return {
    jobs,
    mix,
    fromProse: fromProse || !mixOf(jobs),
    evidence: `its \`${path}\` parameter ${choices}`,
    at: schema,
  };
}

function asJobs(actions: readonly Action[]): Job[] {
  // In "create, update or delete a label", the last object serves all three.
  const shared = actions.at(-1)?.object ?? [];
  return actions.map(({ verb, effect, object }) => ({ verb, effect, words: [verb, ...(object[0] ? object : shared)] }));
}

function isIdiom(actions: readonly Action[]): boolean {
  return IDIOMS.has(actions.map(({ verb }) => verb).join("+"));
}

function byName(tool: ListedTool): Jobs | undefined {
  const parts = coordinated(wordingOf(tool).words);
  if (parts.length < 2) return undefined;
  const actions = parts.flatMap(({ words }, index) => {
    const action = actionOfName(index === 0 ? words : words.slice(0, 1));
    if (!action || INCIDENTAL_READS.has(action.verb)) return [];
    if (index === 0) return { ...action, object: words.slice(words.indexOf(action.verb) + 1) };
    return { ...action, object: words.slice(1) };
  });
  const [first, ...rest] = actions;
  // `get_name_and_email` and `update_title_and_label` have one verb and two objects.
  const verbs = rest.filter(
    ({ doubtful, object }) => !doubtful || (first?.effect !== "read" && (object[0] || !first?.object[0])),
  );
  if (!first || verbs.length === 0 || isIdiom(actions)) return undefined;
  const jobs = asJobs([first, ...verbs.filter(({ effect }) => effect !== "read" || first.effect === "read")]);
  const mix = mixOf(jobs);
  const evidence = `its name joins ${listNames(jobs.map(({ verb = "" }) => verb))}`;
  return (
    mix && {
      jobs,
      mix,
      evidence,
      fromProse: false,
      at: "name",
      sequence: !parts.some(({ alternative }) => alternative),
    }
  );
}

function byDescription(tool: ListedTool): Jobs | undefined {
  const { stated, opening, words } = wordingOf(tool);
  const isChoice = stated.some(({ alternative }) => alternative);
  const catchAll = hasAny(words, CATCH_ALL_VERBS);
  const actions = stated.filter(
    (action) => action.effect && !INCIDENTAL_READS.has(action.verb) && (!action.doubtful || isChoice),
  );
  const kinds = new Set(actions.map(({ effect }) => effect));
  if (kinds.size < 2 || isIdiom(actions)) return undefined;
  const sharesObject = actions[0]?.object.length === 0;
  const isMenu =
    (isChoice || sharesObject) && (catchAll || kinds.size > 2 || (isChoice && sharesObject && kinds.has("read")));
  const isWorkflow =
    actions.filter(lasts).length > 2 && actions.some((action) => isWrite(action) && action.effect === "send");
  const jobs = asJobs(actions);
  const mix = isMenu || isWorkflow ? mixOf(jobs) : undefined;
  return (
    mix && {
      jobs,
      mix,
      evidence: `its description says ${quote(opening)}`,
      fromProse: true,
      at: "description",
      sequence: !isMenu,
    }
  );
}

const GRAVITY: readonly Jobs["mix"][] = ["reads and writes", "writes", "reads"];
const found = new WeakMap<ListedTool, Jobs | undefined>();

/** The gravest sign that a tool does several jobs. */
export function severalJobs(tool: ListedTool): Jobs | undefined {
  if (!found.has(tool)) {
    const selectors = selectorsOf(tool.inputSchema, wordingOf(tool).description);
    const signs = [...selectors.map((selector) => bySelector(selector, tool)), byName(tool), byDescription(tool)];
    const rank = ({ mix, fromProse }: Jobs): number =>
      mix === "reads" ? 9 : GRAVITY.indexOf(mix) + (fromProse ? 2 : 0);
    found.set(tool, signs.filter((sign) => sign !== undefined).sort((a, b) => rank(a) - rank(b))[0]);
  }
  return found.get(tool);
}
