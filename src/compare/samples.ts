import type { KernelId } from "../model/kernel.js";
import { meanNs, timerResolution, totalNs } from "../model/kernel.js";
import { geometricMean, present, sum } from "../support/collections.js";
import type { Interval, Sample } from "./interval.js";
import type { KernelTime, TimedKernels, TimedRuns } from "./timed-kernel.js";

/** A sample of kernel time, with what tells how far such a figure can stray. */
export interface TimeSample extends Sample {
  /** The same figure in cycles, from the runs that have them. */
  cycles: number[];
  /** Each run's SM clock in Hz, where it has cycles. */
  clocks: (number | null)[];
  /** The mean duration of one launch. */
  launchNs: number;
  /** The kernels as each capture has them, for their counters. */
  captures: KernelTime[][];
}

export const isTime = (sample: Sample): sample is TimeSample => "launchNs" in sample;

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

/** Each run's summed time, or its mean time for one launch. `merged` are the same kernels with every capture's counters. */
export function timeSample(
  perRun: KernelTime[][],
  per: "run" | "launch" = "run",
  merged: KernelTime[] = [],
): TimeSample {
  const captures = [merged, ...perRun];
  const sample: TimeSample = { values: [], resolution: 0, cycles: [], clocks: [], launchNs: 0, captures };
  for (const kernels of perRun) {
    let [launches, ns, cycles] = [0, 0, 0];
    for (const kernel of kernels) {
      launches += kernel.timed;
      ns += kernel.totalNs ?? 0;
      cycles += cyclesOf(kernel);
    }
    if (launches === 0) continue;
    const divisor = per === "run" ? 1 : launches;
    sample.values.push(ns / divisor);
    sample.resolution = Math.max(sample.resolution, timerResolution(kernels) / divisor);
    if (cycles > 0) sample.cycles.push(cycles / divisor);
    sample.clocks.push(cycles > 0 ? (1e9 * cycles) / ns : null);
    sample.launchNs += (ns / launches - sample.launchNs) / sample.values.length;
  }
  return sample;
}

export function totalSample(side: TimedKernels): TimeSample {
  return timeSample(inEachRun(side, side.kernels), "run", side.kernels);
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
