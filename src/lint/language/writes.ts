// Finds signs that something which should only read changes the world.
import type { Effect, Listed, ListedTool } from "../../runtime/catalog.js";
import { actionOfName, actionsOfSentence, isWrite, lasts, type Write } from "./actions.js";
import { severalJobs } from "./jobs.js";
import { DETERMINERS, DOCUMENT_NOUNS, PROMPT_NOUNS } from "./vocabulary/nouns.js";
import { CHANGES_NOTHING, ON_ACCESS, WHEN_ACCESSED } from "./vocabulary/phrases.js";
import { ALSO_COMPUTE } from "./vocabulary/verbs.js";
import { type Wording, wordingOf } from "./wording.js";
import { hasAny, isChinese, listNames, proseWords, quote, splitWords } from "./words.js";

export interface WriteSign {
  effect: Exclude<Effect, "read">;
  evidence: string;
  /** More than prose, or a lone word, says so. */
  sure: boolean;
}

const BY_RISK = ["delete", "send", "execute", "update", "create"] as const;

function said({ effect }: Write, sentence: string): WriteSign {
  return { effect, evidence: `its description says ${quote(sentence)}`, sure: false };
}

/** A write tacked on to a read: "Get the next message and mark it as read", "Also resets the counter". */
function aside({ sentences, opening, stated }: Wording): WriteSign | undefined {
  for (const sentence of sentences) {
    const isOpening = sentence === opening;
    const write = (isOpening ? stated.slice(1) : actionsOfSentence(sentence))
      .filter(lasts)
      // An imperative in a later sentence is advice to the caller: "Set the limit to see more".
      .filter(({ thirdPerson, doubtful, verb }) => (isOpening || thirdPerson) && !doubtful && !ALSO_COMPUTE.has(verb))
      .find(
        ({ object: [next = ""], verb }) => DETERMINERS.has(next) || (isChinese(verb) && /并|同时|然后/.test(sentence)),
      );
    if (write) return said(write, sentence);
  }
  return undefined;
}

/** "Reading this resource clears the queue", "Resets the counter when read". */
function onAccess({ sentences, description }: Wording): WriteSign | undefined {
  const lead = ON_ACCESS.exec(description);
  const [rest = ""] = lead ? description.slice(lead.index).split(/[.。\n]/, 1) : [];
  const after = actionsOfSentence(rest.slice(lead?.[0].length)).find(isWrite);
  if (after) return said(after, rest);
  const sentence = sentences.find((text) => WHEN_ACCESSED.test(text)) ?? "";
  const before = actionsOfSentence(sentence).find(lasts);
  return before && before.object[0] !== "on" && before.object[0] !== undefined ? said(before, sentence) : undefined;
}

/** Weighs the verb in a name or URI against the one that opens the description. */
function byWording(named: Write | undefined, where: string, wording: Wording): WriteSign | undefined {
  const [first] = wording.stated;
  if (first?.object[0] && isWrite(first) && !lasts(first)) return undefined;
  const stated = isWrite(first) && (!first.doubtful || (named && !named.doubtful)) ? first : undefined;
  if (named && stated) {
    return {
      effect: named.effect,
      evidence: `${where} says \`${named.verb}\` and ${said(stated, wording.opening).evidence}`,
      sure: true,
    };
  }
  if (named && !named.doubtful && !(first && ALSO_COMPUTE.has(named.verb)) && first?.effect !== "read") {
    return { effect: named.effect, evidence: `${where} says \`${named.verb}\``, sure: false };
  }
  return stated && !ALSO_COMPUTE.has(stated.verb) ? said(stated, wording.opening) : undefined;
}

/** Why a tool cannot be a mere read, hints aside. */
export function toolWrites(tool: ListedTool): WriteSign | undefined {
  const several = severalJobs(tool);
  const wording = wordingOf(tool);
  if (CHANGES_NOTHING.test(wording.description) && several?.mix !== "reads and writes") return undefined;
  const writes = several?.jobs.filter(({ effect, verb = "" }) => effect && effect !== "read" && verb) ?? [];
  const effect = BY_RISK.find((risky) => writes.some((job) => job.effect === risky));
  if (several && effect) return { effect, evidence: several.evidence, sure: !several.fromProse };
  return byWording(lasts(wording.named) ? wording.named : undefined, "its name", wording) ?? aside(wording);
}

export function resourceWrites(resource: Listed, uri: string): WriteSign | undefined {
  const wording = wordingOf(resource);
  if (CHANGES_NOTHING.test(wording.description)) return undefined;
  const told = onAccess(wording);
  if (told) return told;
  const literal = uri.replace(/\{[^{}]*\}/g, "/");
  const isFile = /\w\.[a-z]\w{0,4}$/i.test(literal);
  if (isFile || hasAny([...splitWords(literal), ...wording.words], DOCUMENT_NOUNS)) return undefined;
  const inUri = literal.split(/[:/?&=#]+/).map((segment) => actionOfName(splitWords(segment)));
  // A verb that is a whole segment is no part of a longer noun, but `run` and `archive` can be nouns by themselves.
  const fromUri = inUri.findLast(isWrite);
  const named = fromUri ?? (isWrite(wording.named) ? wording.named : undefined);
  const isDescribedAsThing = wording.description !== "" && wording.stated.length === 0;
  if (isDescribedAsThing || hasAny(proseWords(wording.opening), DOCUMENT_NOUNS)) return aside(wording);
  return byWording(named, fromUri ? `its URI ${listNames([uri])}` : "its name", wording) ?? aside(wording);
}

/** A prompt's description usually names what the model will be asked to do, so only plain words count. */
export function promptWrites(prompt: Listed): WriteSign | undefined {
  const wording = wordingOf(prompt);
  const [first, ...rest] = wording.stated;
  const thenServes = rest.some(({ effect, object }) => effect === "read" && hasAny(object, PROMPT_NOUNS));
  return onAccess(wording) ?? (thenServes && lasts(first) ? said(first, wording.opening) : undefined);
}
