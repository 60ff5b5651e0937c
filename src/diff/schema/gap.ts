import { visibleJson } from "../../runtime/json.js";

/** A field's name, or a step such as `[]` that is written as it stands. */
export type Step = string | { mark: string };

/**
 * One way in which a schema allows what another does not. The same gap is a narrowing when the first schema is the
 * old one and a widening when it is the new one, so it is worded both ways.
 */
export interface Gap {
  path: Step[];
  /** `field` is a whole field that only the first schema has. */
  about: "type" | "values" | "required" | "field" | "constraint";
  narrowed: string;
  widened: string;
  /** No value is known to fall into the gap, and none is known not to. */
  unsure?: boolean;
  /** The second schema lets the field pass, but no longer knows it. */
  harmless?: boolean;
  /** The gap as first found, shared by every path that leads to it. */
  cause?: Gap;
}

export function gap(about: Gap["about"], narrowed: string, widened: string): Gap {
  return { path: [], about, narrowed, widened };
}

/** A keyword that has one value, or none, in each schema. */
export function keywordGap(keyword: string, first: unknown, second: unknown, about: Gap["about"] = "constraint"): Gap {
  const worded = (from: unknown, to: unknown): string => {
    if (from === undefined) return `gained ${keyword} ${to}`;
    return to === undefined ? `lost ${keyword} ${from}` : `changed ${keyword} from ${from} to ${to}`;
  };
  return gap(about, worded(first, second), worded(second, first));
}

export function allowsGap(about: Gap["about"], what: string): Gap {
  return gap(about, `no longer allows ${what}`, `now allows ${what}`);
}

export function within(step: Step, gaps: Gap[]): Gap[] {
  return gaps.map((found) => ({ ...found, cause: found.cause ?? found, path: [step, ...found.path] }));
}

export function unsureIf(condition: boolean, gaps: Gap[]): Gap[] {
  return condition ? gaps.map((found) => ({ ...found, unsure: true })) : gaps;
}

/** Whether every value of the first schema is valid under the second. */
export function fits(gaps: Gap[]): boolean {
  return gaps.every((found) => found.harmless);
}

const LONGEST_VALUE = 60;
const MOST_VALUES = 8;

export function showValue(value: unknown): string {
  const characters = [...visibleJson(value)];
  return characters.length > LONGEST_VALUE ? `${characters.slice(0, LONGEST_VALUE).join("")}…` : characters.join("");
}

export function showValues(values: readonly unknown[]): string {
  const more = values.length - MOST_VALUES;
  return values.slice(0, MOST_VALUES).map(showValue).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function showPath(root: string, path: readonly Step[]): string {
  const show = (step: Step): string => {
    if (typeof step !== "string") return step.mark;
    return /^[\p{L}\p{N}_$-]+$/u.test(step) ? `.${step}` : `[${visibleJson(step)}]`;
  };
  return root + path.map(show).join("");
}
