import { numbersAt, stringsAt } from "./bounds.js";
import { type Gap, gap, keywordGap } from "./gap.js";
import { fitsScalar, hasIntegerType } from "./scalars.js";
import type { Shape } from "./shapes.js";
import { formatGaps } from "./strings.js";

/** One end of a range. `at` is negated for a minimum, so that both ends compare as maximums do. */
interface Limit {
  at: number;
  exclusive: boolean;
  written?: { keyword: string; value: number };
}

const ENDS = [
  { keywords: ["minimum", "exclusiveMinimum"], sign: -1 },
  { keywords: ["maximum", "exclusiveMaximum"], sign: 1 },
] as const;
const MOST_LISTED = 256;

function stepsOf(shape: Shape): number[] {
  const isWhole = hasIntegerType(shape) || stringsAt(shape, "format").some((format) => /^int(32|64)$/.test(format));
  return [...numbersAt(shape, "multipleOf"), ...(isWhole ? [1] : [])];
}

function limitOf(shape: Shape, { keywords, sign }: (typeof ENDS)[number]): Limit {
  const step = Math.max(0, ...stepsOf(shape).filter(Number.isInteger));
  const limits = keywords.flatMap((keyword, exclusive) =>
    numbersAt(shape, keyword).map((value): Limit => {
      const [at, written] = [value * sign, { keyword, value }];
      if (!step) return { at, exclusive: exclusive === 1, written };
      return { at: (exclusive ? Math.ceil(at / step) - 1 : Math.floor(at / step)) * step, exclusive: false, written };
    }),
  );
  return limits.reduce((a, b) => (reaches(a, b) ? b : a), { at: Infinity, exclusive: true });
}

/** Whether the first limit lets through a number that the second does not. */
function reaches(first: Limit, second: Limit): boolean {
  return first.at > second.at || (first.at === second.at && second.exclusive && !first.exclusive);
}

function limitGap({ written: from }: Limit, to: NonNullable<Limit["written"]>): Gap {
  if (!from || from.keyword === to.keyword) return keywordGap(to.keyword, from?.value, to.value);
  const [first, second] = [from, to].map(({ keyword, value }) => `${keyword} ${value}`);
  return gap("constraint", `changed ${first} to ${second}`, `changed ${second} to ${first}`);
}

/** Every number of a shape that allows only a few. */
export function fewNumbers(shape: Shape): number[] | undefined {
  const [low, high] = [-limitOf(shape, ENDS[0]).at, limitOf(shape, ENDS[1]).at];
  if (!stepsOf(shape).some(Number.isInteger) || !(high - low < MOST_LISTED)) return undefined;
  return Array.from({ length: high - low + 1 }, (_, index) => low + index).filter((value) => fitsScalar(value, shape));
}

export function numbersApart(first: Shape, second: Shape): boolean {
  const isBelow = (lower: Shape, upper: Shape): boolean => {
    const [top, bottom] = [limitOf(lower, ENDS[1]), limitOf(upper, ENDS[0])];
    return top.at < -bottom.at || (top.at === -bottom.at && (top.exclusive || bottom.exclusive));
  };
  return isBelow(first, second) || isBelow(second, first);
}

export function numberGaps(first: Shape, second: Shape): Gap[] {
  const steps = stepsOf(first);
  // Dividing decimals is inexact: 0.3 / 0.1 falls just short of 3.
  const isKept = (step: number): boolean => steps.some((had) => Number.isInteger(+(had / step).toPrecision(12)));
  const gaps: Gap[] = hasIntegerType(second) && !isKept(1) ? [keywordGap("type", "number", "integer", "type")] : [];
  for (const step of numbersAt(second, "multipleOf")) {
    if (!isKept(step)) gaps.push(keywordGap("multipleOf", numbersAt(first, "multipleOf")[0], step));
  }
  for (const end of ENDS) {
    const [from, to] = [limitOf(first, end), limitOf(second, end)];
    // A limit that stayed may still round differently, but then the step has a gap of its own.
    const stayed = from.written?.keyword === to.written?.keyword && from.written?.value === to.written?.value;
    if (to.written && reaches(from, to) && !stayed) gaps.push(limitGap(from, to.written));
  }
  return [...gaps, ...formatGaps(first, second)];
}
