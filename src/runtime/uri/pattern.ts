// A tiny pattern matcher. Unlike a RegExp it never tries one choice twice at one place, so its time is linear.

/** A step, with the steps that follow it. */
export type Pattern<Label> =
  | { kind: "end" }
  | { kind: "text"; text: string; next: Pattern<Label> }
  | { kind: "character"; except: string; next: Pattern<Label> }
  | { kind: "mark"; label: Label; next: Pattern<Label> }
  | Choice<Label>;

interface Choice<Label> {
  kind: "choice";
  id: number;
  next: Pattern<Label>;
  otherwise: Pattern<Label>;
}

/** A mark that a match went past, linked to the one before. */
export interface Passed<Label> {
  label: Label;
  at: number;
  previous: Passed<Label> | undefined;
}

/** Makes the choices of one pattern, numbering them as it goes. */
export class PatternBuilder<Label> {
  #choices = 0;

  either(next: Pattern<Label>, otherwise: Pattern<Label>): Choice<Label> {
    return { kind: "choice", id: this.#choices++, next, otherwise };
  }

  /** Any number of `body` and then `next`: as many as can be, or as few if `lazy`. */
  repeat(body: (again: Pattern<Label>) => Pattern<Label>, next: Pattern<Label>, lazy = false): Pattern<Label> {
    const loop = this.either(next, next);
    loop[lazy ? "otherwise" : "next"] = body(loop);
    return loop;
  }
}

/** One character as percent escapes: a byte and its UTF-8 continuation bytes. */
const ESCAPED_CHARACTER = /%[\dA-F]{2}(?:%[89AB][\dA-F]){0,3}/y;

function afterCharacter(input: string, at: number): number {
  if (input[at] !== "%") return at + 1;
  ESCAPED_CHARACTER.lastIndex = at;
  return ESCAPED_CHARACTER.test(input) ? ESCAPED_CHARACTER.lastIndex : at + 1;
}

/** Matches the whole of `input`, giving the last mark on the preferred way through. */
export function runPattern<Label>(start: Pattern<Label>, input: string): { last?: Passed<Label> } | undefined {
  const tried = new Set<number>();
  const pending: { step: Pattern<Label>; at: number; last?: Passed<Label> }[] = [{ step: start, at: 0 }];
  for (let attempt = pending.pop(); attempt; attempt = pending.pop()) {
    for (let { step, at, last } = attempt; ; step = step.next) {
      if (step.kind === "end") {
        if (at === input.length) return { last };
        break;
      }
      if (step.kind === "text") {
        if (!input.startsWith(step.text, at)) break;
        at += step.text.length;
      } else if (step.kind === "character") {
        if (at === input.length || step.except.includes(input.charAt(at))) break;
        at = afterCharacter(input, at);
      } else if (step.kind === "mark") {
        last = { label: step.label, at, previous: last };
      } else {
        const key = step.id * (input.length + 1) + at;
        if (tried.has(key)) break;
        tried.add(key);
        pending.push({ step: step.otherwise, at, last });
      }
    }
  }
  return undefined;
}
