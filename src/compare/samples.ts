import type { KernelId } from "../model/kernel.js";
import { meanNs, totalNs } from "../model/kernel.js";
import { geometricMean, highest, mean, present, sum } from "../support/collections.js";
import type { Interval } from "./interval.js";
import type { TimeSample } from "./noise-bound.js";
import type { KernelTime, TimedKernels, TimedRuns } from "./timed-kernel.js";

/** GPU timestamps advance in steps of this many ns. */
const TIMER_STEP = 32;

const indexes = new WeakMap<object, Map<KernelId, KernelTime>>();

/** For each run, what it measured of these kernels. Launches in one process are not independent; runs are. */
export function inEachRun<K extends KernelTime>({ runs }: TimedRuns<K>, wanted: KernelTime[]): K[][] {
  return runs.map((run) => {
    const byKey = indexes.get(run) ?? new Map(run.kernels.map((kernel) => [kernel.key, kernel]));
    indexes.set(run, byKey);
    return present(wanted.map(({ key }) => byKey.get(key) as K | undefined));
  });
}

export function timedLaunches(kernels: KernelTime[]): number {
  return sum(kernels.map(({ timed }) => timed));
}

/** Over all its launches; NaN where the capture has neither cycles nor the clock. */
function cyclesOf(kernel: KernelTime): number {
  const { cycles, clock = Number.NaN } = kernel.metrics;
  return (cycles ?? (clock * (meanNs(kernel) ?? 0)) / 1e9) * kernel.timed;
}

/** Each run's summed time, or its mean time for one launch. */
export function timeSample(perRun: KernelTime[][], per: "run" | "launch" = "run"): TimeSample {
  const timed = perRun.filter((kernels) => timedLaunches(kernels) > 0);
  const divisor = (kernels: KernelTime[]): number => (per === "run" ? 1 : timedLaunches(kernels));
  const step = (kernels: KernelTime[]): number =>
    Math.sqrt(sum(kernels.map(({ stepNs, timed: count }) => Math.max(stepNs, TIMER_STEP) ** 2 * count)));
  return {
    values: timed.map((kernels) => (totalNs(kernels) ?? 0) / divisor(kernels)),
    resolution: highest(...timed.map((kernels) => step(kernels) / divisor(kernels))) ?? 0,
    cycles: timed.map((kernels) => sum(kernels.map(cyclesOf)) / divisor(kernels)).filter((cycles) => cycles > 0),
    launchNs: mean(timed.map((kernels) => (totalNs(kernels) ?? 0) / timedLaunches(kernels))),
  };
}

export function totalSample(side: TimedKernels): TimeSample {
  return timeSample(inEachRun(side, side.kernels));
}

/** The least and the most that the mean of only `kept` of these launches can be, over the mean of all. */
function meanOfSome(kernels: KernelTime[], kept: number): Interval {
  const [count, total] = [timedLaunches(kernels), totalNs(kernels) ?? 0];
  if (count <= kept) return [1, 1];
  const shortest = Math.min(...present(kernels.map(({ minNs }) => minNs)));
  const longest = Math.max(...present(kernels.map(({ maxNs }) => maxNs)));
  const without = (ns: number): number => (total - (count - kept) * ns) / kept;
  return [
    Math.max(shortest, without(longest)) / (total / count),
    Math.min(longest, without(shortest)) / (total / count),
  ];
}

/** Launches of one kernel can do different work, so a run that is cut short has another mean. This bounds the effect. */
export function cutBias(baseline: KernelTime[][], candidate: KernelTime[][]): Interval {
  const kept = Math.min(...[...baseline, ...candidate].map(timedLaunches).filter((count) => count > 0));
  const [[a, b], [c, d]] = [baseline, candidate].map((runs) => {
    const bounds = runs.filter(({ length }) => length > 0).map((kernels) => meanOfSome(kernels, kept));
    return [geometricMean(bounds.map(([low]) => low)), geometricMean(bounds.map(([, high]) => high))];
  }) as [Interval, Interval];
  return [a / d, b / c];
}
