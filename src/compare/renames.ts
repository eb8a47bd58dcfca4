import type { KernelId } from "../model/kernel.js";
import { functionName } from "../profile/short-names.js";
import { groupBy } from "../support/collections.js";
import { type BySide, isPaired, type Pair, SIDES, type Side } from "./pair.js";
import type { TimedKernel, TimedRuns } from "./timed-kernel.js";
import { launchesDiffer, mayReplace } from "./work.js";

/** Kernels of one name that became kernels of another. */
export interface Rename<K> extends BySide<K[]> {
  renamed: NonNullable<Pair["renamed"]>;
}

const hasOneName = (kernels: TimedKernel[]): boolean =>
  kernels.length > 0 && kernels.every(({ name }) => name === kernels[0]?.name);

const keysOf = (kernels: TimedKernel[]): Set<KernelId> => new Set(kernels.map(({ key }) => key));

function sameTemplates<K extends TimedKernel>(lone: BySide<K[]>): Rename<K>[] {
  const byTemplate = (side: Side): Map<string, K[]> => groupBy(lone[side], ({ name }) => functionName(name));
  const after = byTemplate("candidate");
  return [...byTemplate("baseline")].flatMap(([template, baseline]) => {
    const candidate = after.get(template) ?? [];
    const isRenamed = hasOneName(baseline) && hasOneName(candidate) && baseline[0]?.name !== candidate[0]?.name;
    return isRenamed ? [{ baseline, candidate, renamed: "template" }] : [];
  });
}

/** The kernels that first ran straight before or after one of these. */
function neighboursOf({ runs }: TimedRuns, kernels: TimedKernel[]): Set<KernelId> {
  const [order, own] = [runs[0]?.kernels.map(({ key }) => key) ?? [], keysOf(kernels)];
  return new Set(order.filter((_, at) => own.has(order[at - 1] ?? "") || own.has(order[at + 1] ?? "")));
}

/** How many of the `counted` kernels first ran before any of these. */
function placeOf({ runs }: TimedRuns, kernels: TimedKernel[], counted: TimedKernel[]): number {
  const [order, own] = [runs[0]?.kernels.map(({ key }) => key) ?? [], keysOf(kernels)];
  const first = order.findIndex((key) => own.has(key));
  const earlier = new Set(order.slice(0, first));
  return new Set(counted.filter(({ key }) => earlier.has(key)).map(({ name }) => name)).size;
}

/** Among the kernels that `pairs` left alone, those whose counterpart is beyond doubt. */
export function findRenames<K extends TimedKernel>(sides: BySide<TimedRuns>, pairs: Pair<K>[]): Rename<K>[] {
  if (!mayReplace(pairs, sides)) return [];
  const [paired, unpaired] = [pairs.filter(isPaired), pairs.filter((pair) => !isPaired(pair))];
  const of = (list: BySide<K[]>[], side: Side): K[] => list.flatMap((pair) => pair[side]);
  const templates = sameTemplates({ baseline: of(unpaired, "baseline"), candidate: of(unpaired, "candidate") });
  const restOf = (side: Side): K[] => {
    const taken = keysOf(of(templates, side));
    return of(unpaired, side).filter(({ key }) => !taken.has(key));
  };
  const rest = { baseline: restOf("baseline"), candidate: restOf("candidate") };
  // Kernels that vanish with nothing in their place may have been fused into their neighbour, or the reverse.
  const spare = SIDES.find((side) => rest[side].length === rest.baseline.length + rest.candidate.length);
  if (spare) {
    const beside = neighboursOf(sides[spare], rest[spare]);
    return templates.filter((rename) => !rename[spare].some(({ key }) => beside.has(key)));
  }
  const isNew = (side: Side): boolean =>
    hasOneName(rest[side]) && !of(paired, side).some(({ name }) => name === rest[side][0]?.name);
  const byName = [...paired.filter(({ explicit }) => !explicit), ...templates];
  const [was, is] = SIDES.map((side) => placeOf(sides[side], rest[side], of(byName, side)));
  // Where another kernel lost launches, the new one may have taken over those as well.
  const isRenamed = SIDES.every(isNew) && was === is && !paired.some(launchesDiffer);
  return isRenamed ? [...templates, { ...rest, renamed: "only-left" }] : templates;
}
