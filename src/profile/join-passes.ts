// The captures of one series may be different passes over one program: one times every launch, and another has
// counters for a few. They may also spell a name differently.
import { functionName, parseName } from "../identity/parse-name.js";
import { canBeOneKernel } from "../identity/relation.js";
import { type Kernel, type KernelId, launchCount, shapeKey } from "../model/kernel.js";
import { isTrace, type Run } from "../model/run.js";
import { distinct, distinctBy, groupBy, rankBy } from "../support/collections.js";
import { isSameSize, operationsOf } from "./problem-size.js";

/** With more, the work varies from launch to launch, and a row for each would hide the kernel's share. */
const MOST_SIZES = 12;
/** Some forms round sizes to ten bytes, and nsys to a thousand. */
const ROUNDING = { registers: 0.5, staticShared: 1000, dynamicShared: 1000 } as const;

/** ncu's own clocks and cold caches can slow a launch this much. */
const [MOST_SLOWING, MOST_ADDED_NS] = [2, 5000];

const isNcu = ({ conditions }: Run): boolean => conditions.tool === "ncu";
const namesIn = ({ kernels }: Run): string[] => distinct(kernels.map(({ name }) => name));
const sizeOf = ({ name, metrics }: Kernel): number => operationsOf(name, (id) => metrics[id]);

/** `other` gives a kernel its key, and whatever else it is to be known by. */
function rekeyed(run: Run, other: (kernel: Kernel) => Partial<Kernel> & Pick<Kernel, "key">): Run {
  const keys = new Map(run.kernels.map((kernel) => [kernel.key, other(kernel).key]));
  const keyOf = (key: KernelId): KernelId => keys.get(key) ?? key;
  const respelled = (kernel: Kernel): Kernel => ({
    ...kernel,
    ...other(kernel),
    followers: new Map([...kernel.followers].map(([key, count]) => [keyOf(key), count])),
  });
  const parts = (all: Run["sizes"]) => all && new Map([...all].map(([key, some]) => [keyOf(key), some.map(respelled)]));
  return {
    ...run,
    kernels: run.kernels.map(respelled),
    sizes: parts(run.sizes),
    configurations: parts(run.configurations),
    startUp: run.startUp && new Set([...run.startUp].map(keyOf)),
  };
}

/** A key starts with its kernel's name. */
function renamed(run: Run, spellings: Map<string, string>): Run {
  return rekeyed(run, ({ key, name }) => {
    const spelling = spellings.get(name) ?? name;
    return { key: spelling + key.slice(name.length), name: spelling };
  });
}

/** Gives each kernel the plainest and fullest name that any run has for it, where only one kernel fits. */
function withOneSpelling(runs: Run[]): Run[] {
  const legibility = (run: Run): number => {
    const names = namesIn(run);
    const isPoor = (name: string): boolean => name.startsWith("_Z") || parseName(name).isCut;
    return names.some(isPoor) ? 0 : names.length * (names.some((name) => name.includes("(")) ? 2 : 1);
  };
  if (runs.every((run) => namesIn(run).join() === namesIn(runs[0] as Run).join())) return runs;
  const known = new Set<string>();
  const respelled = new Map<Run, Run>();
  for (const run of rankBy(runs, legibility)) {
    const own = new Set(namesIn(run));
    const free = groupBy(
      [...known].filter((name) => !own.has(name)),
      functionName,
    );
    const matches = [...own].flatMap((name) => {
      const [only, rival] = known.has(name)
        ? []
        : (free.get(functionName(name)) ?? []).filter((other) => canBeOneKernel(name, other));
      return only && !rival ? [[name, only] as const] : [];
    });
    const spellings = new Map(
      [...groupBy(matches, ([, other]) => other).values()].flatMap((same) => (same.length > 1 ? [] : same)),
    );
    for (const name of own) known.add(spellings.get(name) ?? name);
    if (spellings.size > 0) respelled.set(run, renamed(run, spellings));
  }
  return runs.map((run) => respelled.get(run) ?? run);
}

function takesAsLong(...kernels: Kernel[]): boolean {
  const means = kernels.map(({ totalNs, timed }) => (totalNs ?? Number.NaN) / timed);
  return !(Math.max(...means) > Math.min(...means) * MOST_SLOWING + MOST_ADDED_NS);
}

/**
 * nsys and nvprof may not give a kernel's GPU or its launch shape. It takes ncu's, where ncu saw that shape, or only
 * one that takes as long.
 */
function withShapesOfNcu(runs: Run[]): Run[] {
  if (runs.every(isNcu) || !runs.some(isNcu)) return runs;
  const counted = runs.filter(isNcu).flatMap(({ kernels }) => kernels);
  const byName = groupBy(
    distinctBy(counted, ({ key }) => key),
    ({ name }) => name,
  );
  const likeNcu = (kernel: Kernel): Kernel => {
    const [only, rival] = (byName.get(kernel.name) ?? []).filter(
      (other) => !kernel.grid || shapeKey(other) === shapeKey(kernel),
    );
    if (!only || rival || kernel.setting || !(kernel.grid || takesAsLong(kernel, only))) return kernel;
    return { ...kernel, key: only.key, grid: only.grid, block: only.block, cc: only.cc };
  };
  return runs.map((run) => (isNcu(run) || isTrace(run) ? run : rekeyed(run, likeNcu)));
}

/** ncu's counters for kernels that another tool timed. */
export function lendsCounters(run: Run, timing: Run): boolean {
  if (!isNcu(run) || isNcu(timing) || !timing.conditions.tool) return false;
  const keys = new Set(timing.kernels.map(({ key }) => key));
  return run.kernels.every(({ key }) => keys.has(key));
}

function hasResourcesOf(a: Kernel, b: Kernel): boolean {
  return (["registers", "staticShared", "dynamicShared"] as const).every(
    (id) => !(Math.abs((a.metrics[id] ?? Number.NaN) - (b.metrics[id] ?? Number.NaN)) > ROUNDING[id]),
  );
}

/** A pass over a few launches cannot show that some of them were trials, but the pass over all of them can. */
function withoutTrials(run: Run, whole: Run): Run {
  if (!whole.trials || run.trials) return run;
  const work = new Map(whole.kernels.map((kernel) => [kernel.key, kernel]));
  const kernels = run.kernels.flatMap((kernel) => {
    if (!whole.trials?.has(kernel.key)) return [kernel];
    const chosen = work.get(kernel.key);
    if (!chosen?.steadyResources) return chosen ? [kernel] : [];
    return (run.configurations?.get(kernel.key) ?? [kernel]).filter((one) => hasResourcesOf(one, chosen)).slice(0, 1);
  });
  return { ...run, kernels, notices: run.notices.filter(({ id }) => id !== "open-search") };
}

/** One kernel for each problem size, where every capture of the kernel counted operations and so can be split alike. */
function splitBySize(runs: Run[]): Run[] {
  const partsOf = (run: Run, kernel: Kernel): Kernel[] => run.sizes?.get(kernel.key) ?? [kernel];
  const mixed = new Set(runs.flatMap((run) => [...(run.sizes?.keys() ?? [])]));
  if (mixed.size === 0) return runs;
  const parts = runs.flatMap((run) =>
    run.kernels.flatMap((kernel) => (mixed.has(kernel.key) ? partsOf(run, kernel) : [])),
  );
  const sizes = new Map<KernelId, number[]>();
  for (const [key, same] of groupBy(parts, ({ key }) => key)) {
    const counts = same.map(sizeOf);
    const unlike = counts.filter((count, at) => counts.findIndex((other) => isSameSize(count, other)) === at);
    const isSorted = counts.every((count) => unlike.some((size) => isSameSize(count, size)));
    if (isSorted && !counts.includes(0) && unlike.length <= MOST_SIZES) sizes.set(key, unlike);
  }
  return runs.map((run) => {
    const kernels = run.kernels.flatMap((kernel) => {
      const known = sizes.get(kernel.key);
      if (!known) return [kernel];
      return partsOf(run, kernel).map((part) => {
        const size = known.find((other) => isSameSize(sizeOf(part), other));
        return { ...part, key: `${part.key}\n${size?.toPrecision(2)} operations` };
      });
    });
    const notices =
      sizes.size > 0 ? [...run.notices, { id: "several-sizes", count: sizes.size } as const] : run.notices;
    return { ...run, kernels, notices };
  });
}

/** The same runs, in their order, with one key for each kernel of the program. */
export function joinPasses(given: Run[]): Run[] {
  const runs = given.length > 1 ? withShapesOfNcu(withOneSpelling(given)) : given;
  const tuned = runs.find(({ trials }) => trials);
  return splitBySize(tuned ? runs.map((run) => withoutTrials(run, tuned)) : runs);
}

/** It has more metrics than another run, for only some of that run's launches. Those are no sample of the program's time. */
export function isCounterPass(run: Run, runs: Run[]): boolean {
  return runs.some((whole) => {
    if (lendsCounters(run, whole)) return true;
    if (whole.labels.length >= run.labels.length || launchCount(whole.kernels) <= launchCount(run.kernels))
      return false;
    const timed = new Map(whole.kernels.map((kernel) => [kernel.key, kernel.timed]));
    return run.kernels.every(({ key, launches }) => (timed.get(key) ?? 0) >= launches);
  });
}
