import jStat from "jstat";
import { mean, sum } from "../support/collections.js";

/** One value for each run. */
export interface Sample {
  values: number[];
  /** Runs can be identical only because of this step in the measurement, so the spread is never taken as less. */
  resolution: number;
  /** Where the only value is a median or a mean of runs that are not listed. */
  summary?: Summary | undefined;
}

export interface Summary {
  statistic: "median" | "mean" | "summary";
  count: number | null;
  min: number | null;
  max: number | null;
}

export type Interval = [low: number, high: number];

export function rangeOf({ values, summary }: Sample): Interval {
  return [summary?.min ?? Math.min(...values), summary?.max ?? Math.max(...values)];
}

/** The runs whose spread is known. A summary without its range has the evidence of one. */
export function knownRuns({ values, summary }: Sample): number {
  return summary?.count && summary.min !== null && summary.max !== null ? summary.count : values.length;
}

/** Fewer runs than this say too little about their own spread. */
export const LEAST_RUNS = 3;

/** A second look without the outliers is a second chance of error, so it gets only this part of the first one's. */
const SECOND_LOOK = 0.05;

function logsOf(sample: Sample): { mean: number; variance: number; runs: number } {
  const { values, resolution, summary } = sample;
  const logs = values.map(Math.log);
  const centre = mean(logs);
  const squares = (some: number[]): number => sum(some.map((log) => (log - centre) ** 2));
  // At worst every run of a summary lies at an end of its range, and a median varies π/2 times as much as a mean.
  const variance = summary
    ? (Math.PI / 2) * (squares(rangeOf(sample).map(Math.log)) / 2)
    : squares(logs) / Math.max(1, logs.length - 1);
  const floor = (resolution / 2 / Math.exp(centre)) ** 2;
  return { mean: centre, variance: Math.max(variance, floor, 1e-18), runs: knownRuns(sample) };
}

const quantiles = new Map<string, number>();

function quantile(error: number, freedom: number): number {
  // Rounding down errs on the safe side, and lets thousands of kernels share a few slow inversions.
  const rounded = Math.floor(freedom * 20 + 1e-6) / 20;
  const key = `${error} ${rounded}`;
  if (!quantiles.has(key)) quantiles.set(key, jStat.studentt.inv(1 - error / 2, rounded));
  return quantiles.get(key) as number;
}

/**
 * The wider of two intervals on logarithms. The pooled one is exact for identical builds at any run counts, where
 * Welch's is too narrow; Welch's allows for one side being noisier, which only enough runs can show.
 */
function studentInterval(baseline: Sample, candidate: Sample, error: number): Interval {
  const [a, b] = [logsOf(baseline), logsOf(candidate)];
  const freedom = a.runs + b.runs - 2;
  const pooled = ((a.runs - 1) * a.variance + (b.runs - 1) * b.variance) / freedom;
  let half = quantile(error, freedom) * Math.sqrt(pooled * (1 / a.runs + 1 / b.runs));
  if (Math.min(a.runs, b.runs) >= LEAST_RUNS) {
    const [va, vb] = [a.variance / a.runs, b.variance / b.runs];
    const welch = (va + vb) ** 2 / (va ** 2 / (a.runs - 1) + vb ** 2 / (b.runs - 1));
    half = Math.max(half, quantile(error, welch) * Math.sqrt(va + vb));
  }
  return [Math.exp(b.mean - a.mean - half), Math.exp(b.mean - a.mean + half)];
}

/** The sample without its lowest or highest runs, for each number that leaves more than half of them, or one of two. */
function trimmings(sample: Sample, end: "lowest" | "highest"): Sample[] {
  const sorted = sample.values.toSorted((a, b) => (end === "highest" ? a - b : b - a));
  const most = sorted.length === 2 ? 1 : Math.min(3, Math.ceil(sorted.length / 2) - 1);
  return Array.from({ length: most }, (_, at) => ({ ...sample, values: sorted.slice(0, -(at + 1)) }));
}

/** The least that `high` exceeds `low` by. A run that lies still further out adds to the spread, but casts no doubt. */
function leastGap(low: Sample, high: Sample, error: number): number {
  if (rangeOf(low)[1] >= rangeOf(high)[0]) return 0;
  const looks = [
    ...trimmings(low, "lowest").map((fewer) => [fewer, high] as const),
    ...trimmings(high, "highest").map((fewer) => [low, fewer] as const),
  ];
  return Math.max(0, ...looks.map(([a, b]) => studentInterval(a, b, (error * SECOND_LOOK) / looks.length)[0]));
}

/** Where candidate over baseline lies, but for a chance of `error`. One side may be a single run. */
export function ratioInterval(baseline: Sample, candidate: Sample, error: number): Interval {
  const [low, high] = studentInterval(baseline, candidate, error * (1 - SECOND_LOOK));
  if (low > 1 || high < 1) return [low, high];
  const [up, down] = [leastGap(baseline, candidate, error), leastGap(candidate, baseline, error)];
  return [up > 1 ? up : low, down > 1 ? 1 / down : high];
}
