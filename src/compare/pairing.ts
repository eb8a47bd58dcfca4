import { type KernelId, shapeKey } from "../model/kernel.js";
import { goesBy } from "../profile/labels.js";
import { withoutParameters } from "../profile/short-names.js";
import { distinct, groupBy } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { type BySide, type ExplicitPair, isPaired, type Pair } from "./pair.js";
import { findRenames } from "./renames.js";
import type { TimedKernel, TimedKernels } from "./timed-kernel.js";

/** A lone kernel keeps its own label. A group goes by its names, with a count where it is only some shapes of one. */
function sideLabel(kernels: TimedKernel[], explicit: boolean): string {
  const [first, second] = kernels;
  if (!first || !second) return first?.label ?? "";
  const names = distinct(kernels.map(({ shortName }) => shortName)).join(" + ");
  return explicit ? names : `${names} (${kernels.length} shapes)`;
}

function pairOf<K extends TimedKernel>(baseline: K[], candidate: K[], explicit: ExplicitPair | null = null): Pair<K> {
  const sides = distinct([baseline, candidate].map((kernels) => sideLabel(kernels, explicit !== null)));
  return { label: explicit?.name ?? sides.filter(Boolean).join(" → "), explicit, renamed: null, baseline, candidate };
}

/** Equal shapes pair first. What is left of the name on each side changed shape, and pairs as a whole. */
function pairByShape<K extends TimedKernel>(baseline: K[], candidate: K[]): Pair<K>[] {
  const [before, after] = [groupBy(baseline, shapeKey), groupBy(candidate, shapeKey)];
  const pairs = [...before].flatMap(([shape, kernels]) => {
    const twins = after.get(shape);
    return twins ? [pairOf(kernels, twins)] : [];
  });
  const rest = pairOf(
    baseline.filter((kernel) => !after.has(shapeKey(kernel))),
    candidate.filter((kernel) => !before.has(shapeKey(kernel))),
  );
  return rest.baseline.length + rest.candidate.length > 0 ? [...pairs, rest] : pairs;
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
    const claim = (side: "baseline" | "candidate"): K[] => {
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

function pairByName<K extends TimedKernel>(baseline: K[], candidate: K[], given: ExplicitPair[]): Pair<K>[] {
  const grouped = explicitPairs(baseline, candidate, given);
  // A kernel whose parameters changed is still the same kernel.
  const byName = (side: "baseline" | "candidate", kernels: K[], others: K[]): Map<string, K[]> => {
    const taken = new Set(grouped.flatMap((pair) => pair[side].map(({ key }) => key)));
    const exact = new Set(others.map(({ name }) => name));
    return groupBy(
      kernels.filter(({ key }) => !taken.has(key)),
      ({ name }) => (exact.has(name) ? name : `~${withoutParameters(name)}`),
    );
  };
  const [before, after] = [byName("baseline", baseline, candidate), byName("candidate", candidate, baseline)];
  const names = distinct([...before.keys(), ...after.keys()]);
  return [...names.flatMap((name) => pairByShape(before.get(name) ?? [], after.get(name) ?? [])), ...grouped];
}

/** The author's pairs come first, then equal names, then renames that are beyond doubt. */
export function pairKernels<K extends TimedKernel>(sides: BySide<TimedKernels<K>>, given: ExplicitPair[]): Pair<K>[] {
  const pairs = pairByName(sides.baseline.kernels, sides.candidate.kernels, given);
  const renames = findRenames(sides, pairs);
  if (renames.length === 0) return pairs;
  const taken = new Set(renames.flatMap(({ baseline, candidate }) => [...baseline, ...candidate]));
  return [
    ...pairs.filter(({ baseline, candidate }) => ![...baseline, ...candidate].some((kernel) => taken.has(kernel))),
    ...renames.flatMap(({ baseline, candidate, renamed }) =>
      pairByShape(baseline, candidate).map((pair) => (isPaired(pair) ? { ...pair, renamed } : pair)),
    ),
  ];
}
