import { functionName } from "../identity/parse-name.js";
import { canBeOneKernel } from "../identity/relation.js";
import type { KernelCode, SourcePage } from "../model/code.js";
import type { Kernel } from "../model/kernel.js";
import { groupBy, rankBy } from "../support/collections.js";

/** The page has no launch IDs. Of several launches of one function, the one that executed as much is the kernel's. */
export function codeFinder(pages: SourcePage[]): (kernel: Kernel) => KernelCode | null {
  const byName = groupBy(
    pages.flatMap(({ functions }) => functions),
    ({ name }) => functionName(name),
  );
  return ({ name, metrics: { instructions } }) => {
    const named = byName.size > 0 ? (byName.get(functionName(name)) ?? []) : [];
    const candidates = named.filter((code) => canBeOneKernel(code.name, name));
    // Code without a name is known by its count of instructions alone.
    if (candidates.length === 0) return byName.get("")?.find(({ executed }) => executed === instructions) ?? null;
    if (!instructions) return candidates.length === 1 ? (candidates[0] ?? null) : null;
    return rankBy(candidates, ({ executed }) => -Math.abs(Math.log(executed / instructions)))[0] ?? null;
  };
}
