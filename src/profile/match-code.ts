import type { KernelCode, SourcePage } from "../model/code.js";
import type { Kernel } from "../model/kernel.js";
import { groupBy, rankBy } from "../support/collections.js";
import { functionName, withoutParameters } from "./short-names.js";

/** The source page prints `blur<(int)17, (bool)0>` where the other pages print `blur<17, 0>`. */
function templateArguments(name: string): string {
  return withoutParameters(name).replace(/^[^<]*|\([\w ]+\)|\s/g, "");
}

/** The page has no launch IDs. Of several launches of one function, the one that executed as much is the kernel's. */
export function codeFinder(pages: SourcePage[]): (kernel: Kernel) => KernelCode | null {
  const byName = groupBy(
    pages.flatMap(({ functions }) => functions),
    ({ name }) => functionName(name),
  );
  return ({ name, metrics: { instructions } }) => {
    const named = byName.size > 0 ? (byName.get(functionName(name)) ?? []) : [];
    const alike = named.filter((code) => templateArguments(code.name) === templateArguments(name));
    const candidates = alike.length > 0 ? alike : named;
    if (!instructions) return candidates.length === 1 ? (candidates[0] ?? null) : null;
    return rankBy(candidates, ({ executed }) => -Math.abs(Math.log(executed / instructions)))[0] ?? null;
  };
}
