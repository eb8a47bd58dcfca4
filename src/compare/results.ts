import { mean, rankBy } from "../support/collections.js";
import type { Change } from "./judge.js";

/** Figures from outside the profiler, one for each run. */
export interface ResultSeries {
  name: string;
  values(variant: string, workload: string): number[];
}

export interface EndToEnd extends ResultSeries {
  unit: string | null;
  better: "higher" | "lower";
}

export interface EndToEndChange extends Change {
  name: string;
  unit: string | null;
  better: "higher" | "lower";
}

export interface Score extends ResultSeries {
  absolute: number | null;
  /** A fraction of the baseline's score. */
  relative: number | null;
}

export interface Correctness {
  name: string;
  /** `unstable`: the baseline's own runs differ by more than the tolerance. */
  outcome: "pass" | "fail" | "unchecked" | "unstable";
  /** The baseline's mean, and the candidate's run that is furthest from it. */
  baseline: number | null;
  candidate: number | null;
  difference: number | null;
  absolute: number | null;
  relative: number | null;
}

/** Every run of the candidate must be within the tolerance. With none given, the scores must be equal as printed. */
export function checkScore({ name, absolute, relative }: Score, before: number[], after: number[]): Correctness {
  const [first] = before;
  const baseline = first === undefined ? null : before.every((value) => value === first) ? first : mean(before);
  const [candidate = null] = rankBy(after, (value) =>
    Number.isNaN(value) ? Number.MAX_VALUE : Math.abs(value - (baseline ?? 0)),
  );
  const known = { name, baseline, candidate, absolute, relative };
  if (baseline === null || candidate === null) return { ...known, outcome: "unchecked", difference: null };
  // Decimal scores are not exact in binary, and a difference of exactly the tolerance must pass.
  const slack = 4 * Number.EPSILON * Math.abs(baseline);
  const difference = Math.abs(candidate - baseline);
  const allowed = Math.max(absolute ?? 0, (relative ?? 0) * Math.abs(baseline));
  if (difference <= allowed + slack) return { ...known, outcome: "pass", difference };
  // A candidate that stays within the baseline's own range is no more wrong than the baseline.
  const [low, high] = [Math.min(...before) - allowed, Math.max(...before) + allowed];
  const isUnstable = Number.isNaN(baseline) || after.every((value) => value >= low && value <= high);
  return { ...known, outcome: isUnstable ? "unstable" : "fail", difference };
}

/** The step of the last digit that these figures were written with. */
export function printedStep(values: number[]): number {
  return Math.min(...values.map((value) => 10 ** -(String(value).split(".")[1]?.length ?? 0)));
}
