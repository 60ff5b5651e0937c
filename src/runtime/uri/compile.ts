// Turns a template into the pattern of the URIs that it can expand to.
import { normalizeUri } from "./encoding.js";
import { type Pattern, PatternBuilder } from "./pattern.js";
import { type Expression, OPERATORS, type UriTemplate, type UriVariable } from "./template.js";

/** Marks both ends of a value. */
export interface Slot {
  variable: UriVariable;
  /** Whether the value may start with a slash. */
  mayBeAbsolute: boolean;
}

type Step = Pattern<Slot>;

/** What the rest of a template means for the values of one expression. */
interface Place {
  /** Characters that end a value. */
  stops: string;
  /** Whether to leave as much as possible to the expression that follows. */
  lazy: boolean;
  mayBeAbsolute: boolean;
}

const text = (literal: string, next: Step): Step => ({ kind: "text", text: literal, next });
const isQuery = (part: string | Expression | undefined): part is Expression =>
  typeof part === "object" && (part.operator === "?" || part.operator === "&");
/** The text that a part is sure to start with, if it is there at all. */
const outline = (parts: UriTemplate["parts"]): string =>
  parts.map((part) => (typeof part === "string" ? part : `${OPERATORS[part.operator].first}*`)).join("");

export function compileTemplate({ parts }: UriTemplate): Step {
  const build = new PatternBuilder<Slot>();
  let next: Step = { kind: "end" };
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index] as string | Expression;
    if (typeof part === "string") {
      next = text(normalizeUri(part), next);
    } else if (OPERATORS[part.operator].named) {
      // `{?a}{&b}` is one query, whose parameters come in any order.
      const group = [part];
      while (isQuery(part) && isQuery(parts[index - 1])) group.unshift(parts[--index] as Expression);
      next = namedValues(build, group, next);
    } else {
      next = positionalValues(build, part, placeOf(part, parts.slice(0, index), parts.slice(index + 1)), next);
    }
  }
  return next;
}

function placeOf({ operator }: Expression, earlier: UriTemplate["parts"], later: UriTemplate["parts"]): Place {
  const [before, after] = [outline(earlier), outline(later)];
  const lazy = typeof later[0] === "object";
  if (OPERATORS[operator].reserved) {
    const stops = [..."?#"].filter((mark) => after.includes(mark)).join("");
    return { stops, lazy, mayBeAbsolute: operator === "#" || !before.endsWith("/") || before.endsWith("://") };
  }
  if (before.includes("?")) return { stops: "&#", lazy, mayBeAbsolute: true };
  // In `{name}{.extension}`, the extension is what follows the last dot.
  const isExtension = operator === "." && typeof earlier.at(-1) === "object";
  return { stops: isExtension ? "./?#" : "/?#", lazy, mayBeAbsolute: false };
}

function value(build: PatternBuilder<Slot>, variable: UriVariable, place: Place, next: Step): Step {
  const label = { variable, mayBeAbsolute: place.mayBeAbsolute };
  const character = (then: Step): Step => ({ kind: "character", except: place.stops, next: then });
  const close: Step = { kind: "mark", label, next };
  const required = variable.optional ? 0 : 1;
  let rest = variable.maxLength ? close : build.repeat(character, close, place.lazy);
  for (let count = required; count < (variable.maxLength ?? 0); count++) rest = build.either(character(rest), close);
  return { kind: "mark", label, next: required ? character(rest) : rest };
}

/** `{a,b}`, `{/path*}`: values are known by their order, so one is there only if those before it are. */
function positionalValues(build: PatternBuilder<Slot>, expression: Expression, place: Place, next: Step): Step {
  const { first, separator } = OPERATORS[expression.operator];
  return expression.variables.reduceRight((rest, variable, index) => {
    const isAlone = !variable.explode && rest === next;
    const within = isAlone ? place : { ...place, stops: place.stops + separator };
    const another = (again: Step): Step => text(separator, value(build, variable, within, again));
    const tail = variable.explode ? build.repeat(another, rest, place.lazy || rest !== next) : rest;
    const present = text(index === 0 ? first : separator, value(build, variable, within, tail));
    return variable.optional ? build.either(present, next) : present;
  }, next);
}

/** `{?a,b}`, `{;a,b}`: values are known by their names, and come in any order or not at all. */
function namedValues(build: PatternBuilder<Slot>, group: Expression[], next: Step): Step {
  const inQuery = isQuery(group[0]);
  const place = { stops: inQuery ? "&#" : ";/?#", lazy: false, mayBeAbsolute: inQuery };
  const anyOf = (steps: Step[]): Step => steps.reduceRight((otherwise, step) => build.either(step, otherwise));
  const parameter = (variable: UriVariable, then: Step): Step => {
    const label = { variable, mayBeAbsolute: false };
    const empty: Step = { kind: "mark", label, next: { kind: "mark", label, next: then } };
    return text(normalizeUri(variable.name), build.either(text("=", value(build, variable, place, then)), empty));
  };

  const more = build.either(next, next);
  const one = anyOf(group.flatMap(({ variables }) => variables.map((variable) => parameter(variable, more))));
  more.next = text(inQuery ? "&" : ";", one);
  return anyOf([...group.map(({ operator }) => text(operator, one)), next]);
}
