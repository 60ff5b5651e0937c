import { own } from "../../runtime/json.js";
import { type Range, sizeGaps, sizeOf, stringsAt } from "./bounds.js";
import { type Gap, keywordGap, showValue, unsureIf } from "./gap.js";
import { findText, lengthPattern } from "./patterns.js";
import { fitsScalar, formatsOf, isKnownFormat } from "./scalars.js";
import type { Shape } from "./shapes.js";

const FORMAT_LENGTHS: Readonly<Record<string, Partial<Range>>> = {
  date: { min: 10, max: 10 },
  "date-time": { min: 20 },
  time: { min: 9 },
  duration: { min: 3 },
  email: { min: 5 },
  hostname: { min: 1 },
  ipv4: { min: 7, max: 15 },
  ipv6: { min: 2, max: 45 },
  uri: { min: 2 },
  uuid: { min: 36, max: 45 },
};

const WIDER_FORMATS: Readonly<Record<string, string>> = {
  uri: "uri-reference",
  time: "iso-time",
  "date-time": "iso-date-time",
  int32: "int64",
};

export function formatGaps(first: Shape, second: Shape): Gap[] {
  const had = formatsOf(first);
  const hasPattern = first.type === "string" && stringsAt(first, "pattern").length > 0;
  return formatsOf(second)
    .filter((format) => !had.some((old) => old === format || own(WIDER_FORMATS, old) === format))
    .flatMap((format) => unsureIf(hasPattern || !isKnownFormat(format), [keywordGap("format", had[0], format)]));
}

export function stringGaps(first: Shape, second: Shape): Gap[] {
  const had = stringsAt(first, "pattern");
  const length = sizeOf(first, "Length", own(FORMAT_LENGTHS, formatsOf(first)[0] ?? ""));

  function patternGaps(pattern: string): Gap[] {
    const found = keywordGap("pattern", had[0], pattern);
    const text = findText(had, length, pattern);
    if (text === null) return [];
    // A pattern where there was none rules out something, even if no example can be found.
    if (text === undefined || !fitsScalar(text, first))
      return unsureIf(had.length + formatsOf(first).length > 0, [found]);
    if (had.length === 0) return [found];
    const example = showValue(text);
    const [narrowed, widened] = [`${found.narrowed}, which rules out`, `${found.widened}, which lets in`];
    return [{ ...found, narrowed: `${narrowed} ${example}`, widened: `${widened} ${example}` }];
  }

  // A pattern may bound the length by itself.
  function lengthGaps(found: Gap, allowed: Range): Gap[] {
    const text = had.length > 0 ? findText(had, length, lengthPattern(allowed)) : "";
    return text === null ? [] : unsureIf(text === undefined, [found]);
  }

  const added = stringsAt(second, "pattern").filter((pattern) => !had.includes(pattern));
  return [
    ...sizeGaps(first, second, "Length", length, lengthGaps),
    ...added.flatMap(patternGaps),
    ...formatGaps(first, second),
  ];
}
