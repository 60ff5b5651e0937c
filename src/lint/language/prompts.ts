// Finds signs that a tool or a resource is a prompt by another road.
import { propertiesOf } from "../../model/schema.js";
import {
  type Prompt,
  type Resource,
  type ResourceTemplate,
  type ServerModel,
  type Tool,
  uriOf,
} from "../../model/server.js";
import type { ListedTool } from "../../runtime/catalog.js";
import { actionOfName } from "./actions.js";
import {
  DOCUMENT_NOUNS,
  LOOSE_PROMPT_NOUNS,
  OTHER_SENSES,
  PREPOSITIONS,
  PROMPT_NOUNS,
  PROMPT_PARTS,
} from "./vocabulary/nouns.js";
import {
  CALL_FIRST,
  CASTS_A_ROLE,
  FOR_A_MODEL,
  RETURNS_PROMPT,
  STANDING_ORDERS,
  STEERS_THE_MODEL,
  WALKTHROUGH,
} from "./vocabulary/phrases.js";
import { SERVING_VERBS } from "./vocabulary/verbs.js";
import { type Wording, wordingOf } from "./wording.js";
import { hasAny, isChinese, proseWords, quote, splitWords } from "./words.js";

export interface PromptSign {
  evidence: string;
  /** More than prose says so. */
  sure: boolean;
  inDescription?: boolean;
}

/** The noun that a name is about, if it is a prompt of some kind: in `get_prompt_text`, not in `draw_from_prompt`. */
function promptNoun(words: readonly string[]): string | undefined {
  const end = words.findIndex((word, index) => index > 0 && PREPOSITIONS.has(word) && !isChinese(word));
  const phrase = words
    .slice(0, end < 0 ? undefined : end)
    .filter((word) => !SERVING_VERBS.has(word) && !/^v?\d*$/.test(word));
  const tail = phrase.slice(
    Math.max(
      0,
      phrase.findLastIndex((word) => !PROMPT_PARTS.has(word)),
    ),
  );
  return tail.find((word) => PROMPT_NOUNS.has(word)) ?? tail.find((word) => LOOSE_PROMPT_NOUNS.has(word));
}

function says(pattern: RegExp, text: string): string | undefined {
  const match = pattern.exec(text);
  return match ? `its description says ${quote(match[0])}` : undefined;
}

function fromProse(evidence: string | undefined): PromptSign | undefined {
  return evidence === undefined ? undefined : { evidence, sure: false, inDescription: true };
}

function meansSomethingElse({ words, opening }: Wording): boolean {
  return hasAny(words, OTHER_SENSES) || hasAny(proseWords(opening), OTHER_SENSES);
}

function byNoun(noun: string | undefined, where: string, wording: Wording): PromptSign | undefined {
  if (!noun) return undefined;
  const evidence = `${where} says \`${noun}\``;
  if (PROMPT_NOUNS.has(noun)) return meansSomethingElse(wording) ? undefined : { evidence, sure: true };
  const support = says(FOR_A_MODEL, wording.sentences.slice(0, 2).join(". "));
  return fromProse(support && `${evidence} and ${support}`);
}

function byDescription(wording: Wording): PromptSign | undefined {
  const { description } = wording;
  const returned = meansSomethingElse(wording) ? undefined : says(RETURNS_PROMPT, description);
  return fromProse(returned ?? says(CASTS_A_ROLE, description) ?? says(STEERS_THE_MODEL, description));
}

/** `twin` is the server's prompt of the same name, if it has one. */
export function toolServesPrompt(tool: ListedTool, twin: Prompt | undefined): PromptSign | undefined {
  const wording = wordingOf(tool);
  const { words, named, stated, description } = wording;
  const noun = promptNoun(words);
  // Keeping a library of prompts in order, or scoring one, hands none to the model.
  const verb = named && !named.doubtful ? named.verb : stated[0]?.verb;
  const serves = verb === undefined || SERVING_VERBS.has(verb);
  // A tool that takes a prompt and is not named for fetching one works on that text: `enhance_prompt`.
  const takesPrompt = propertiesOf(tool.inputSchema).some(([name]) => PROMPT_NOUNS.has(name));
  const worksOnText = takesPrompt && named?.effect !== "read" && named?.verb !== "load";
  const byName = serves && !worksOnText ? byNoun(noun, "its name", wording) : undefined;
  if (byName) return byName;
  const walkthrough = twin && says(WALKTHROUGH, description);
  if (walkthrough) return fromProse(`it has the name of prompt \`${twin.name}\` and ${walkthrough}`);
  const first = STANDING_ORDERS.test(`${words.join(" ")} ${description}`) ? says(CALL_FIRST, description) : undefined;
  if (first && (serves || propertiesOf(tool.inputSchema).length === 0))
    return fromProse(`it hands over instructions and ${first}`);
  return worksOnText || (noun && !serves && named?.effect) ? undefined : byDescription(wording);
}

/** Finds the prompt whose name has the same words as a tool's. */
export function twinFinder({ prompts }: ServerModel): (tool: Tool) => Prompt | undefined {
  const byWords = new Map(prompts.map((prompt) => [wordingOf(prompt.listing).words.join(" "), prompt]));
  return (tool) => byWords.get(wordingOf(tool.listing).words.join(" "));
}

/** Resources of the official skills and apps extensions, which hosts know for what they are. */
function belongsToExtension(
  uri: string,
  { mimeType = "", _meta = {} }: Resource["listing"] | ResourceTemplate["listing"],
): boolean {
  const isMarked = Object.keys(_meta).some((key) => /^io\.modelcontextprotocol[./](?:skills|ui)\b/.test(key));
  return isMarked || /^(?:skill|ui):|\/SKILL\.md$/.test(uri) || mimeType.includes("profile=mcp-app");
}

export function resourceServesPrompt(resource: Resource | ResourceTemplate): PromptSign | undefined {
  const uri = uriOf(resource);
  if (belongsToExtension(uri, resource.listing)) return undefined;
  const text = resource.content && "text" in resource.content ? resource.content.text : "";
  const openingLines = text
    .slice(0, 600)
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => /^[^#-]/.test(line));
  const role = openingLines.slice(0, 2).find((line) => CASTS_A_ROLE.test(line));
  if (role) return { evidence: `its content says ${quote(role)}`, sure: false };
  const wording = wordingOf(resource.listing);
  const segments = uri
    .replace(/\{[^{}]*\}/g, "/")
    .split(/[:/?&=#]+/)
    .map(splitWords);
  const isAbout = hasAny(
    [...segments.flat(), ...wording.words].filter((word) => !PROMPT_PARTS.has(word) && !LOOSE_PROMPT_NOUNS.has(word)),
    DOCUMENT_NOUNS,
  );
  const inUri = segments.map(promptNoun).filter((noun) => noun !== undefined);
  const fromUri = inUri.find((noun) => PROMPT_NOUNS.has(noun)) ?? inUri[0];
  const fromName =
    actionOfName(wording.words)?.doubtful === false && !hasAny(wording.words, SERVING_VERBS)
      ? undefined
      : promptNoun(wording.words);
  const where = `its URI \`${uri}\``;
  // In `prompts://style-guide` the scheme decides; in `docs://prompts/intro`, prompts are only the topic.
  const isTopic = isAbout && !hasAny(segments[0] ?? [], PROMPT_NOUNS) && !hasAny(wording.words.slice(-1), PROMPT_NOUNS);
  const named = isTopic ? undefined : (byNoun(fromUri, where, wording) ?? byNoun(fromName, "its name", wording));
  const noun = fromUri ?? fromName;
  const walkthrough = noun && !isAbout ? says(WALKTHROUGH, wording.description) : undefined;
  return (
    named ?? byDescription(wording) ?? fromProse(walkthrough && `it is named for a \`${noun}\` and ${walkthrough}`)
  );
}
