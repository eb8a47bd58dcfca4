import { mean, rankBy } from "../support/collections.js";

/** Figures from outside the profiler, one for each run. */
export interface ResultSeries {
  name: string;
  values(variant: string, workload: string): number[];
}

export interface EndToEnd extends ResultSeries {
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
  outcome: "pass" | "fail" | "unchecked";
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
  const [candidate = null] = rankBy(after, (value) => Math.abs(value - (baseline ?? 0)));
  const known = { name, baseline, candidate, absolute, relative };
  if (baseline === null || candidate === null) return { ...known, outcome: "unchecked", difference: null };
  // Decimal scores are not exact in binary, and a difference of exactly the tolerance must pass.
  const slack = 4 * Number.EPSILON * Math.abs(baseline);
  const difference = Math.abs(candidate - baseline);
  const allowed = Math.max(absolute ?? 0, (relative ?? 0) * Math.abs(baseline));
  return { ...known, outcome: difference <= allowed + slack ? "pass" : "fail", difference };
}

/** The step of the last digit that these figures were written with. */
export function printedStep(values: number[]): number {
  return Math.min(...values.map((value) => 10 ** -(String(value).split(".")[1]?.length ?? 0)));
}
