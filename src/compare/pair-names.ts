// Which names of the two sides mean one kernel.
import { parseName } from "../identity/parse-name.js";
import { familyOf, relationOf, signatureOf } from "../identity/relation.js";
import { generatedPart } from "../identity/stem.js";
import { launchCount, shapeKey, totalNs } from "../model/kernel.js";
import { groupBy, type NonEmpty, rankBy, remember } from "../support/collections.js";
import { type BySide, isPaired, joined, type Pair, SIDES, type Side } from "./pair.js";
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

/** One kernel, unchanged, repeats within this factor. */
const ALIKE = 1.1;

const launched = (kernels: TimedKernel[]): string => `${launchCount(kernels)} ${kernels.map(shapeKey).sort()}`;

function areAlike(a: TimedKernel[], b: TimedKernel[]): boolean {
  const ratio = (totalNs(a) ?? 1) / (totalNs(b) ?? 1);
  return (
    ratio < ALIKE &&
    1 / ratio < ALIKE &&
    (a.length + b.length === 2 ? `${a[0]?.grid}` === `${b[0]?.grid}` : launched(a) === launched(b))
  );
}

/** A compiler may hand out the same numbers in another order. Kernels then look like each other's counterparts. */
function areSwapped(pairs: BySide<TimedKernel[]>[]): boolean {
  const changed = pairs.filter(({ baseline, candidate }) => !areAlike(baseline, candidate));
  return changed.filter(({ baseline }) => changed.some(({ candidate }) => areAlike(baseline, candidate))).length > 1;
}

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
  // If one loop went and another came, those between them no longer match their counterparts.
  const altered = pairs.filter((pair) => pair.renamed && launched(pair.baseline) !== launched(pair.candidate));
  return before.length === after.length && altered.length <= 1 && !areSwapped(pairs)
    ? pairs
    : [{ ...sides, renamed: "pooled" }];
}

/** An equal hash is the same code. Of several changed ones, nothing says which became which. */
function hashed<K extends TimedKernel>(sides: BySide<K[]>): Namesakes<K>[] {
  const all = equalNames(sides);
  const lone = all.filter((pair) => !isPaired(pair));
  const changed = joined(lone);
  if (!isPaired(changed)) return all;
  return [...all.filter(isPaired), { ...changed, renamed: lone.length === 2 ? "renumbered" : "pooled" }];
}

function extendsParameters(a: string, b: string): boolean {
  const [fewer = [], more = []] = [a, b]
    .map((name) => parseName(name).parameters ?? [])
    .sort((x, y) => x.length - y.length);
  return fewer.every((type, at) => type === more[at]);
}

/** A kernel whose parameters changed, or that another profiler spells otherwise, is still the same kernel. */
function respelled<K extends TimedKernel>(sides: BySide<K[]>): Namesakes<K>[] {
  return grouped(sides, ({ name }) => signatureOf(name)).flatMap((pair) => {
    const [before, after] = [[...byName(pair.baseline)], [...byName(pair.candidate)]];
    // Of several overloads, each must have kept its own first parameters.
    const fits = (was: string, is: string): boolean =>
      ["same", "retuned"].includes(relationOf(was, is)) &&
      (before.length + after.length === 2 || extendsParameters(was, is));
    const found = before.flatMap(([was, baseline]): Namesakes<K>[] => {
      const [only, rival] = after.filter(([is]) => fits(was, is));
      const isOne = only && !rival && before.filter(([other]) => fits(other, only[0])).length === 1;
      return isOne ? [{ baseline, candidate: only[1], renamed: null }] : [];
    });
    const left = (side: Side): K[] => pair[side].filter((kernel) => !found.some((one) => one[side].includes(kernel)));
    return [...found, ...equalNames({ baseline: left("baseline"), candidate: left("candidate") })];
  });
}

export function pairNames<K extends TimedKernel>(sides: BySide<K[]>): Namesakes<K>[] {
  const exact = equalNames(sides);
  const lone = exact.filter((pair) => !isPaired(pair));
  const nameOf = ({ baseline, candidate }: BySide<K[]>): string => (baseline[0] ?? candidate[0])?.name ?? "";
  const stemOf = (name: string): string => (generatedPart(name) ? familyOf(name) : "");
  const changed = exact.filter((pair) => !isPaired(pair) || !areAlike(pair.baseline, pair.candidate));
  const shifted = new Set(changed.map((pair) => stemOf(nameOf(pair))).filter(Boolean));
  if (lone.length + shifted.size === 0) return exact;
  const isShifted = (pair: BySide<K[]>): boolean => shifted.size > 0 && shifted.has(stemOf(nameOf(pair)));
  return [
    ...exact.filter((pair) => isPaired(pair) && !isShifted(pair)),
    ...respelled(joined(lone.filter((pair) => !isShifted(pair)))),
    ...grouped(joined(exact.filter(isShifted)), ({ name }) => stemOf(name)).flatMap((stem) =>
      generatedPart(nameOf(stem))?.kind === "hash" ? hashed(stem) : numbered(stem),
    ),
  ];
}
