import { identify } from "../identity/identify.js";
import { familyOf, relationOf } from "../identity/relation.js";
import type { KernelId } from "../model/kernel.js";
import { groupBy } from "../support/collections.js";
import { type BySide, isPaired, joined, type Pair, SIDES, type Side } from "./pair.js";
import { areRelatedNames } from "./related-names.js";
import type { TimedKernel, TimedKernels, TimedRuns } from "./timed-kernel.js";
import { launchesDiffer, mayReplace } from "./work.js";

/** Kernels of one name that became kernels of another. */
export interface Rename<K> extends BySide<K[]> {
  renamed: NonNullable<Pair["renamed"]>;
}

/** Undefined unless they all have one name. */
const soleName = ([first, ...others]: TimedKernel[]): string | undefined =>
  others.every(({ name }) => name === first?.name) ? first?.name : undefined;

/** An enumerator, printed like `(Op)3`, names a choice and not a size. A library's choose layouts. */
const enumsOf = (name: string): string =>
  identify(name).origin === "library" ? "" : `${name.match(/\((?!unsigned|int|long|short|char|bool)[\w:]+\)\d+/g)}`;

const keysOf = (kernels: TimedKernel[]): Set<KernelId> => new Set(kernels.map(({ key }) => key));
const orderOf = ({ runs }: TimedRuns): KernelId[] => runs[0]?.kernels.map(({ key }) => key) ?? [];

/** The kernels that first ran straight before or after one of these. */
function neighboursOf(side: TimedRuns, kernels: TimedKernel[]): Set<KernelId> {
  const [order, own] = [orderOf(side), keysOf(kernels)];
  return new Set(order.filter((_, at) => own.has(order[at - 1] ?? "") || own.has(order[at + 1] ?? "")));
}

/** Tells whether two kernels first ran after equally many of the `paired` names. */
function samePlace(
  sides: BySide<TimedRuns>,
  paired: BySide<TimedKernel[]>[],
): (pair: BySide<TimedKernel[]>) => boolean {
  const [was, is] = SIDES.map((side) => {
    const names = new Map(paired.flatMap((pair) => pair[side].map(({ key, name }) => [key, name])));
    const seen = new Set<string | undefined>([undefined]);
    return new Map(orderOf(sides[side]).map((key) => [key, seen.add(names.get(key)).size]));
  });
  const first = (kernels: TimedKernel[], places?: Map<KernelId, number>): number =>
    Math.min(...kernels.map(({ key }) => places?.get(key) ?? 0));
  // A summary has no launch shapes, and is sorted by time.
  return ({ baseline, candidate }) => !baseline[0]?.grid || first(baseline, was) === first(candidate, is);
}

/** One job with other sizes or types. A number may also choose a level or an operation, so it must keep its place. */
function retuned<K extends TimedKernel>(sides: BySide<TimedRuns>, lone: BySide<K[]>, paired: Pair<K>[]): Rename<K>[] {
  const byFamily = (side: Side): Map<string, K[]> => groupBy(lone[side], ({ name }) => familyOf(name));
  const [after, isInPlace] = [byFamily("candidate"), samePlace(sides, paired)];
  return [...byFamily("baseline")].flatMap(([family, baseline]): Rename<K>[] => {
    const pair = { baseline, candidate: after.get(family) ?? [] };
    const [was, is] = [soleName(pair.baseline), soleName(pair.candidate)];
    if (!was || !is || relationOf(was, is) !== "retuned") return [];
    return enumsOf(was) === enumsOf(is) && isInPlace(pair) ? [{ ...pair, renamed: "template" }] : [];
  });
}

/** Among the kernels that `pairs` left alone, those whose counterpart is beyond doubt. */
export function findRenames<K extends TimedKernel>(sides: BySide<TimedKernels<K>>, pairs: Pair<K>[]): Rename<K>[] {
  if (!mayReplace(pairs, sides)) return [];
  const paired = pairs.filter(isPaired);
  const byName = paired.filter(({ explicit }) => !explicit);
  const lone = joined(pairs.filter((pair) => !isPaired(pair)));
  const templates = retuned(sides, lone, byName);
  const restOf = (side: Side): K[] => {
    const taken = keysOf(joined(templates)[side]);
    return lone[side].filter(({ key }) => !taken.has(key));
  };
  const rest = { baseline: restOf("baseline"), candidate: restOf("candidate") };
  // Kernels that vanish with nothing in their place may have been fused into their neighbour, or the reverse.
  const spare = SIDES.find((side) => rest[side].length === rest.baseline.length + rest.candidate.length);
  if (spare) {
    const beside = neighboursOf(sides[spare], rest[spare]);
    return templates.filter((rename) => !rename[spare].some(({ key }) => beside.has(key)));
  }
  const [was, is] = SIDES.map((side) => {
    const name = soleName(rest[side]);
    return joined(paired)[side].some((kernel) => kernel.name === name) ? undefined : name;
  });
  if (!was || !is || relationOf(was, is) === "different") return templates;
  // A place in the launch order does not make two kernels one. Being all that the two sides ran does.
  const isOneJob = paired.length + templates.length === 0 || areRelatedNames(was, is);
  // Where another kernel lost launches, the new one may have taken over those as well.
  const isRenamed = isOneJob && samePlace(sides, [...byName, ...templates])(rest) && !paired.some(launchesDiffer);
  return isRenamed ? [...templates, { ...rest, renamed: "only-left" }] : templates;
}
