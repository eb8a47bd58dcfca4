// Which names of the two sides mean one kernel.
import { familyOf, relationOf, signatureOf } from "../identity/relation.js";
import { generatedPart } from "../identity/stem.js";
import { launchCount, shapeKey } from "../model/kernel.js";
import { groupBy, type NonEmpty, rankBy, remember } from "../support/collections.js";
import { type BySide, type Pair, SIDES } from "./pair.js";
import type { TimedKernel } from "./timed-kernel.js";

/** The kernels of one name on each side or, if `renamed` is `pooled`, of several that cannot be told apart. */
export type Namesakes<K> = BySide<K[]> & Pick<Pair, "renamed">;

const byName = <K extends TimedKernel>(kernels: K[]): Map<string, NonEmpty<K>> => groupBy(kernels, ({ name }) => name);

function grouped<K>(sides: BySide<K[]>, key: (kernel: K) => string): BySide<K[]>[] {
  const groups = new Map<string, BySide<K[]>>();
  for (const side of SIDES)
    for (const [name, kernels] of groupBy(sides[side], key))
      remember(groups, name, () => ({ baseline: [], candidate: [] }))[side] = kernels;
  return [...groups.values()];
}

const equalNames = <K extends TimedKernel>(sides: BySide<K[]>): Namesakes<K>[] =>
  grouped(sides, ({ name }) => name).map((pair) => ({ ...pair, renamed: null }));

/** Names that hold a line number or a counter shift together, so an equal name may be the next loop's. */
function numbered<K extends TimedKernel>(sides: BySide<K[]>): Namesakes<K>[] {
  const inOrder = (kernels: K[]): NonEmpty<K>[] =>
    rankBy([...byName(kernels).values()], ([{ name }]) => -(generatedPart(name)?.position ?? 0));
  const [before, after] = [inOrder(sides.baseline), inOrder(sides.candidate)];
  if (before.length === 0 || after.length === 0) return equalNames(sides);
  const pairs = before.map((baseline, at): Namesakes<K> => {
    const candidate = after[at] ?? [];
    return { baseline, candidate, renamed: baseline[0].name === candidate[0]?.name ? null : "renumbered" };
  });
  const launched = (kernels: K[]): string => `${launchCount(kernels)} ${kernels.map(shapeKey).sort()}`;
  // If one loop went and another came, those between them no longer match their counterparts.
  const altered = pairs.filter((pair) => pair.renamed && launched(pair.baseline) !== launched(pair.candidate));
  return before.length === after.length && altered.length <= 1 ? pairs : [{ ...sides, renamed: "pooled" }];
}

/** An equal hash is the same code. Of several changed ones, nothing says which became which. */
function hashed<K extends TimedKernel>(sides: BySide<K[]>): Namesakes<K>[] {
  const all = equalNames(sides);
  const [gone, fresh] = [all.filter(({ candidate }) => !candidate[0]), all.filter(({ baseline }) => !baseline[0])];
  if (gone.length === 0 || fresh.length === 0) return all;
  const changed: Namesakes<K> = {
    baseline: gone.flatMap(({ baseline }) => baseline),
    candidate: fresh.flatMap(({ candidate }) => candidate),
    renamed: gone.length + fresh.length === 2 ? "renumbered" : "pooled",
  };
  return [...all.filter(({ baseline, candidate }) => baseline[0] && candidate[0]), changed];
}

/** A kernel whose parameters changed, or that another profiler spells otherwise, is still the same kernel. */
function respelled<K extends TimedKernel>(sides: BySide<K[]>): Namesakes<K>[] {
  return grouped(sides, ({ name }) => signatureOf(name)).flatMap((pair) => {
    const [[was, second], [is, rival]] = [[...byName(pair.baseline).keys()], [...byName(pair.candidate).keys()]];
    const isOne = was && is && !second && !rival && ["same", "retuned"].includes(relationOf(was, is));
    return isOne ? [{ ...pair, renamed: null }] : equalNames(pair);
  });
}

export function pairNames<K extends TimedKernel>(sides: BySide<K[]>): Namesakes<K>[] {
  const exact = equalNames(sides);
  const lone = exact.filter(({ baseline, candidate }) => !baseline[0] || !candidate[0]);
  if (lone.length === 0) return exact;
  const nameOf = ({ baseline, candidate }: BySide<K[]>): string => (baseline[0] ?? candidate[0])?.name ?? "";
  const stemOf = (name: string): string => (generatedPart(name) ? familyOf(name) : "");
  const shifted = new Set(lone.map((pair) => stemOf(nameOf(pair))).filter(Boolean));
  const isShifted = (pair: BySide<K[]>): boolean => shifted.size > 0 && shifted.has(stemOf(nameOf(pair)));
  const joined = (pairs: BySide<K[]>[]): BySide<K[]> => ({
    baseline: pairs.flatMap(({ baseline }) => baseline),
    candidate: pairs.flatMap(({ candidate }) => candidate),
  });
  return [
    ...exact.filter((pair) => pair.baseline[0] && pair.candidate[0] && !isShifted(pair)),
    ...respelled(joined(lone.filter((pair) => !isShifted(pair)))),
    ...grouped(joined(exact.filter(isShifted)), ({ name }) => stemOf(name)).flatMap((stem) =>
      generatedPart(nameOf(stem))?.kind === "hash" ? hashed(stem) : numbered(stem),
    ),
  ];
}
