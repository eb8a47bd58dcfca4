// One launch far longer than the others may have found the caches or clocks cold, or may have more to do.
import { totalNs } from "../model/kernel.js";
import { sum } from "../support/collections.js";
import type { Sample } from "./interval.js";
import type { Side } from "./pair.js";
import { isTime, type TimeSample } from "./samples.js";
import type { KernelTime } from "./timed-kernel.js";

/** A launch that lies apart from the others of its kernel. */
export interface LongLaunch {
  side: Side | "both";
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

const runsOf = ({ captures }: TimeSample): KernelTime[][] =>
  captures.slice(1).filter((kernels) => kernels.some(({ timed }) => timed > 0));
const standsOut = (kernel: KernelTime): boolean => excessOf(kernel) > 1;

/** None unless most runs have one; in fewer, it is the run that lies apart. One that runs repeat after their first launch is work. */
function longLaunchesIn(sample: TimeSample): KernelTime[] {
  const runs = runsOf(sample);
  const isLong = (kernel: KernelTime): boolean =>
    kernel.timed > 2 && excessOf(kernel) > LEAST_IN_DOUBT && !(kernel.peaksLater && runs.length > 1);
  const long = runs.map((kernels) => kernels.filter(isLong));
  return 2 * long.filter(({ length }) => length > 0).length > long.length ? long.flat() : [];
}

function lackedBy(other: TimeSample, long: KernelTime[]): KernelTime[] {
  const theirs = runsOf(other).flat();
  const [keys, shared] = [theirs, theirs.filter(standsOut)].map((kernels) => new Set(kernels.map(({ key }) => key)));
  // A kernel under a new name or shape could be any of the other side's.
  return long.filter(({ key }) => (keys?.has(key) ? !shared?.has(key) : !shared?.size));
}

function shortened(sample: TimeSample, isShortened: (kernel: KernelTime) => boolean): TimeSample {
  const values = runsOf(sample).map((kernels, run) => {
    const extra = sum(kernels.filter(isShortened).map((kernel) => (kernel.maxNs ?? 0) * (1 - 1 / excessOf(kernel))));
    return (sample.values[run] ?? 0) * (1 - extra / (totalNs(kernels) ?? 1));
  });
  return { ...sample, values, cycles: sample.cycles.map((count) => (count * sum(values)) / sum(sample.values)) };
}

/** Both sides with their long launches counted as usual ones: those that one side alone has, else all. Null if there are none. */
export function withoutLongLaunches(
  baseline: Sample,
  candidate: Sample,
): (Omit<LongLaunch, "ratio"> & { sides: [Sample, Sample] }) | null {
  if (!isTime(baseline) || !isTime(candidate)) return null;
  const [before, after] = [longLaunchesIn(baseline), longLaunchesIn(candidate)];
  if (before.length + after.length === 0) return null;
  const [onlyBefore, onlyAfter] = [lackedBy(candidate, before), lackedBy(baseline, after)];
  const own = new Set([...onlyBefore, ...onlyAfter]);
  const isShortened = own.size > 0 ? (kernel: KernelTime) => own.has(kernel) : standsOut;
  const [side, long]: [LongLaunch["side"], KernelTime[]] = onlyBefore[0]
    ? ["baseline", onlyBefore]
    : onlyAfter[0]
      ? ["candidate", onlyAfter]
      : ["both", [...before, ...after]];
  return {
    side,
    ns: long.reduce((most, { maxNs }) => Math.max(most, maxNs ?? 0), 0),
    sides: [shortened(baseline, isShortened), shortened(candidate, isShortened)],
  };
}
