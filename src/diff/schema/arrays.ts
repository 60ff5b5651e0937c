import { sizeGaps, sizeOf } from "./bounds.js";
import { allowsGap, type Gap, within } from "./gap.js";
import { forbids, itemSchemas, tupleLength } from "./members.js";
import type { Shape } from "./shapes.js";
import type { Subset } from "./subset.js";

function isUnique({ parts }: Shape): boolean {
  return parts.some((part) => part.uniqueItems === true);
}

export function arrayGaps(first: Shape, second: Shape, subset: Subset): Gap[] {
  const rest = Math.max(tupleLength(first), tupleLength(second));
  let { max } = sizeOf(first, "Items");
  const gaps: Gap[] = [];
  for (let index = 0; index <= rest && index < max; index++) {
    const [from, to] = [itemSchemas(first, index), itemSchemas(second, index)];
    if (forbids(from)) max = index;
    else if (forbids(to)) return [...gaps, allowsGap("type", `more items than ${index}`)];
    else gaps.push(...within({ mark: index < rest ? `[${index}]` : "[]" }, subset.gaps(from, to)));
  }
  if (max > 1 && isUnique(second) && !isUnique(first)) gaps.push(allowsGap("constraint", "repeated items"));
  return [...sizeGaps(first, second, "Items", { max }), ...gaps];
}
