import { generatedPart } from "../identity/stem.js";
import { type KernelId, launchCount, shapeKey } from "../model/kernel.js";
import { goesBy } from "../profile/labels.js";
import { distinct, groupBy, rankBy, remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { type BySide, type ExplicitPair, isPaired, type Pair, SIDES, type Side } from "./pair.js";
import { type Namesakes, pairNames } from "./pair-names.js";
import { findRenames } from "./renames.js";
import type { TimedKernel, TimedKernels } from "./timed-kernel.js";

/** A lone kernel keeps its own label. A group goes by its names, with a count where it is only some shapes of one. */
function sideLabel(kernels: TimedKernel[], explicit: boolean): string {
  const [first, second] = kernels;
  if (!first || !second) return first?.label ?? "";
  const names = distinct(kernels.map(({ shortName }) => shortName));
  if (explicit) return names.join(" + ");
  return names.length > 1
    ? `${generatedPart(first.name)?.stem} (${names.length} kernels)`
    : `${first.shortName} (${kernels.length} shapes)`;
}

/** Names that no label can tell apart are numbered, which says nothing once they are paired. */
function renameLabel(was: string, is: string): string {
  const [before = was, after] = [was, is].map((label) => label.replace(/ \(\d+\)$/, ""));
  if (before !== after) return `${was} → ${is}`;
  return [was, is].includes(`${before} (1)`) ? before : was;
}

function pairOf<K extends TimedKernel>(baseline: K[], candidate: K[], explicit: ExplicitPair | null = null): Pair<K> {
  const [was, is] = [sideLabel(baseline, explicit !== null), sideLabel(candidate, explicit !== null)];
  const label = explicit?.name ?? (was && is && was !== is ? renameLabel(was, is) : was || is);
  return { label, explicit, renamed: null, baseline, candidate };
}

/**
 * A shape is no identity: give each thread four pixels, and a pyramid's first level has the grid that its second had.
 * So a shape must keep its place among the launches of its name, unless shapes were only reordered, added or dropped.
 */
function areShifted(sides: BySide<TimedKernel[]>, place: (side: Side, kernel: TimedKernel) => number): boolean {
  const [was = [], is = []] = SIDES.map((side) => rankBy(sides[side], (kernel) => -place(side, kernel)).map(shapeKey));
  const places = new Map(is.map((shape, at) => [shape, at]));
  const kept = was.filter((shape) => places.has(shape)).length;
  const isSubset = kept === Math.min(was.length, is.length);
  if (isSubset && (was.length === is.length || launchCount(sides.baseline) !== launchCount(sides.candidate)))
    return false;
  return was.some((shape, at) => (places.get(shape) ?? at) !== at);
}

/** One name and shape can cover several problem sizes, which have equal keys where both sides counted them alike. */
function pairByProblem<K extends TimedKernel>(baseline: K[], candidate: K[]): Pair<K>[] {
  const twinsOf = ({ key }: K): K[] => candidate.filter((kernel) => kernel.key === key);
  const pairs = baseline.map((kernel) => pairOf([kernel], twinsOf(kernel)));
  return baseline.length === candidate.length && pairs.every(isPaired) ? pairs : [pairOf(baseline, candidate)];
}

/** Equal shapes pair first. What is left of the name on each side changed shape, and pairs as a whole. */
function pairByShape<K extends TimedKernel>(names: Namesakes<K>, place: Parameters<typeof areShifted>[1]): Pair<K>[] {
  const { baseline, candidate, renamed } = names;
  const named = (pair: Pair<K>): Pair<K> => (renamed && isPaired(pair) ? { ...pair, renamed } : pair);
  if ((baseline.length <= 1 && candidate.length <= 1) || renamed === "pooled" || areShifted(names, place))
    return [named(pairOf(baseline, candidate))];
  const [before, after] = [groupBy(baseline, shapeKey), groupBy(candidate, shapeKey)];
  const pairs = [...before].flatMap(([shape, kernels]) => {
    const twins = after.get(shape);
    return twins ? pairByProblem(kernels, twins) : [];
  });
  const rest = pairOf(
    baseline.filter((kernel) => !after.has(shapeKey(kernel))),
    candidate.filter((kernel) => !before.has(shapeKey(kernel))),
  );
  return (rest.baseline.length + rest.candidate.length > 0 ? [...pairs, rest] : pairs).map(named);
}

/** Members keep the order in which the pair names them. */
function explicitPairs<K extends TimedKernel>(baseline: K[], candidate: K[], given: ExplicitPair[]): Pair<K>[] {
  const taken = { baseline: new Set<KernelId>(), candidate: new Set<KernelId>() };
  return given.flatMap((explicit) => {
    const called = (kernels: K[], names: string[]): K[] =>
      distinct(names.flatMap((name) => kernels.filter((kernel) => goesBy(kernel, name))));
    const named = pairOf(called(baseline, explicit.baseline), called(candidate, explicit.candidate));
    // A pair meant for another candidate does not apply here.
    if (!isPaired(named)) return [];
    const claim = (side: Side): K[] => {
      const free = named[side].filter(({ key }) => !taken[side].has(key));
      for (const { key } of free) taken[side].add(key);
      return free;
    };
    const pair = pairOf(claim("baseline"), claim("candidate"), explicit);
    if (isPaired(pair)) return [pair];
    throw new InputError(
      `pairs: ${explicit.baseline.join("+")}=${explicit.candidate.join("+")} names a kernel that an earlier pair has. Put them in one pair.`,
    );
  });
}

/** The author's pairs come first, then equal names, then renames that are beyond doubt. */
export function pairKernels<K extends TimedKernel>(sides: BySide<TimedKernels<K>>, given: ExplicitPair[]): Pair<K>[] {
  const grouped = explicitPairs(sides.baseline.kernels, sides.candidate.kernels, given);
  const free = (side: Side): K[] => {
    const taken = new Set(grouped.flatMap((pair) => pair[side]));
    return sides[side].kernels.filter((kernel) => !taken.has(kernel));
  };
  const places = new Map<Side, Map<KernelId, number>>();
  const place = (side: Side, { key }: TimedKernel): number =>
    remember(places, side, () => new Map(sides[side].runs[0]?.kernels.map((one, at) => [one.key, at]))).get(key) ?? 0;
  const byShape = (names: Namesakes<K>): Pair<K>[] => pairByShape(names, place);
  const pairs = [
    ...pairNames({ baseline: free("baseline"), candidate: free("candidate") }).flatMap(byShape),
    ...grouped,
  ];
  const renames = findRenames(sides, pairs);
  if (renames.length === 0) return pairs;
  const taken = new Set(renames.flatMap(({ baseline, candidate }) => [...baseline, ...candidate]));
  return [
    ...pairs.filter(({ baseline, candidate }) => ![...baseline, ...candidate].some((kernel) => taken.has(kernel))),
    ...renames.flatMap(byShape),
  ];
}
