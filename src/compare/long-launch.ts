// One launch far longer than the others may have found the caches or clocks cold, or may have more to do.
import { totalNs } from "../model/kernel.js";
import { sum } from "../support/collections.js";
import type { Sample } from "./interval.js";
import { isTime, type TimeSample } from "./samples.js";
import type { KernelTime } from "./timed-kernel.js";

/** A launch that lies apart on one side only. */
export interface LongLaunch {
  side: "baseline" | "candidate";
  ns: number;
  /** Candidate over baseline, if it had been a usual launch. */
  ratio: number | null;
}

/** Launches that do the same work repeat within this factor. */
const LEAST_FACTOR = 1.25;
/** The slowest launch must lie this many times further from the others' mean than the fastest does. */
const LEAST_DISTANCES = 5;
/** Between two builds, a launch must stand out this far before it puts a verdict in doubt. */
const LEAST_IN_DOUBT = 2;

/** The slowest launch over the mean of the others, if it alone lies apart; otherwise 1. */
export function excessOf({ timed, totalNs: ns, minNs, maxNs }: KernelTime): number {
  if (timed < 2 || !ns || !minNs || !maxNs) return 1;
  const others = (ns - maxNs) / (timed - 1);
  return others > 0 && maxNs > LEAST_FACTOR * others && maxNs - others > LEAST_DISTANCES * (others - minNs)
    ? maxNs / others
    : 1;
}

/** Null unless most of its runs have a long launch that the other side lacks. In fewer, it is the run that lies apart. */
function shortened(sample: TimeSample, other: TimeSample): { sample: TimeSample; ns: number } | null {
  const runs = sample.captures.slice(1).filter((kernels) => kernels.some(({ timed }) => timed > 0));
  const isLong = (kernel: KernelTime): boolean => kernel.timed > 2 && excessOf(kernel) > LEAST_IN_DOUBT;
  if (2 * runs.filter((kernels) => kernels.some(isLong)).length <= runs.length) return null;
  const theirs = other.captures.slice(1).flat();
  const shared = new Set(theirs.filter((kernel) => excessOf(kernel) > 1).map(({ key }) => key));
  const keys = new Set(theirs.map(({ key }) => key));
  // A kernel under a new name or shape could be any of the other side's.
  const isOwn = (kernel: KernelTime): boolean =>
    isLong(kernel) && (keys.has(kernel.key) ? !shared.has(kernel.key) : shared.size === 0);
  const long = runs.map((kernels) => kernels.filter(isOwn));
  if (!long.some(({ length }) => length > 0)) return null;
  const values = sample.values.map((value, run) => {
    const extra = sum(long[run]?.map((kernel) => (kernel.maxNs ?? 0) * (1 - 1 / excessOf(kernel))) ?? []);
    return value * (1 - extra / (totalNs(runs[run] ?? []) ?? 1));
  });
  const cycles = sample.cycles.map((count) => (count * sum(values)) / sum(sample.values));
  return { sample: { ...sample, values, cycles }, ns: Math.max(...long.flat().map(({ maxNs }) => maxNs ?? 0)) };
}

/** Both sides with such launches counted as usual ones. Null where there is none. */
export function withoutLongLaunches(
  baseline: Sample,
  candidate: Sample,
): (Omit<LongLaunch, "ratio"> & { sides: [Sample, Sample] }) | null {
  if (!isTime(baseline) || !isTime(candidate)) return null;
  const [before, after] = [shortened(baseline, candidate), shortened(candidate, baseline)];
  const ns = (before ?? after)?.ns;
  if (ns === undefined) return null;
  return {
    side: before ? "baseline" : "candidate",
    ns,
    sides: [before?.sample ?? baseline, after?.sample ?? candidate],
  };
}
