// The captures of one series may be different passes over one program: one times every launch, and another has
// counters for a few.
import { type Kernel, launchCount, meanNs, shapeKey } from "../model/kernel.js";
import { isTrace, type Run } from "../model/run.js";
import { distinctBy, groupBy } from "../support/collections.js";
import { splitBySize } from "./problem-size.js";
import { rekeyed, withOneSpelling } from "./spellings.js";

/** Some forms round sizes to ten bytes, and nsys to a thousand. */
const ROUNDING = { registers: 0.5, staticShared: 1000, dynamicShared: 1000 } as const;

/** ncu's own clocks and cold caches can slow a launch this much. */
const [MOST_SLOWING, MOST_ADDED_NS] = [2, 5000];

const isNcu = ({ conditions }: Run): boolean => conditions.tool === "ncu";

function takesAsLong(...kernels: Kernel[]): boolean {
  const means = kernels.map((kernel) => meanNs(kernel) ?? Number.NaN);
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
