// The SM clock moves with heat and power. Cycles take it out, except for a kernel that waits for DRAM's own clock.
import { totalNs } from "../model/kernel.js";
import { highest, present } from "../support/collections.js";
import { median } from "../support/outliers.js";
import type { Sample } from "./interval.js";
import { isTime, type TimeSample } from "./samples.js";
import type { KernelTime } from "./timed-kernel.js";

/** How the sides' SM clocks differed. */
export interface ClockChange {
  /** In Hz. */
  baseline: number;
  candidate: number;
  /** The clock changed the verdict, so the times and the ratio are those at the baseline's clock. */
  isRestated: boolean;
}

/** Cycles over time differ by up to 1% between kernels at one clock. */
const LEAST_GAP = 1.015;
/** Power limits move a clock by up to a tenth. Any further, and DRAM may no longer be the limit, or have another clock too. */
const MOST_GAP_FOR_DRAM = 1.15;
/** In percent. A kernel this near DRAM's peak takes as long at any SM clock near its own. */
const DRAM_BOUND = 75;
/** In percent. A kernel that keeps the SMs or their L1 this busy takes as many cycles at any clock. */
const SM_BOUND = 60;

const isDramBound = ({ metrics }: KernelTime): boolean => (metrics.dram ?? 0) >= DRAM_BOUND;
const isSmBound = (kernel: KernelTime): boolean =>
  !isDramBound(kernel) && (highest(kernel.metrics.compute, kernel.metrics.l1) ?? 0) >= SM_BOUND;

/** The share of the time in such kernels. Often one capture alone has the counters that tell. */
function shareOf({ captures }: TimeSample, test: (kernel: KernelTime) => boolean): number {
  return highest(...captures.map((kernels) => (totalNs(kernels.filter(test)) ?? 0) / (totalNs(kernels) ?? 1))) ?? 0;
}

const usualClock = ({ clocks }: TimeSample): number => median(present(clocks));

function atClock(sample: TimeSample, clock: number, following: number): TimeSample {
  const factor = (run: number): number => (sample.clocks[run] ?? usualClock(sample)) / clock;
  return { ...sample, values: sample.values.map((ns, run) => ns * (1 + following * (factor(run) - 1))) };
}

export interface OneClock extends Omit<ClockChange, "isRestated"> {
  /** Both sides at the baseline's clock, if every kernel follows the clock that is not known to wait for DRAM. */
  likely: [Sample, Sample];
  /** The same if only those follow it that are known to. */
  least: [Sample, Sample];
}

/** Null where all the runs had one clock, or a side does not tell its own. */
export function atOneClock(baseline: Sample, candidate: Sample): OneClock | null {
  if (!isTime(baseline) || !isTime(candidate) || baseline.cycles.length * candidate.cycles.length === 0) return null;
  const clocks = present([...baseline.clocks, ...candidate.clocks]);
  const gap = Math.max(...clocks) / Math.min(...clocks);
  if (gap < LEAST_GAP) return null;
  const both = (following: (side: TimeSample) => number): [Sample, Sample] => [
    atClock(baseline, usualClock(baseline), following(baseline)),
    atClock(candidate, usualClock(baseline), following(candidate)),
  ];
  return {
    baseline: usualClock(baseline),
    candidate: usualClock(candidate),
    likely: both((side) => (gap < MOST_GAP_FOR_DRAM ? 1 - shareOf(side, isDramBound) : 1)),
    least: both((side) => shareOf(side, isSmBound)),
  };
}
