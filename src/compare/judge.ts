import { geometricMean } from "../support/collections.js";
import { type Interval, ratioInterval, type Sample } from "./interval.js";

export type Verdict = "faster" | "slower" | "same" | "inconclusive";

export interface Spread {
  runs: number;
  /** Geometric, so that the two means divide into the ratio. */
  mean: number;
  min: number;
  max: number;
  values: number[];
}

/** How one figure differs between the baseline's runs and the candidate's. */
export interface Change {
  verdict: Verdict;
  /** Why it is inconclusive. */
  reason: "few-runs" | "noise" | "near-margin" | "not-comparable" | "no-data" | null;
  /** Candidate over baseline. */
  ratio: number | null;
  interval: [number, number] | null;
  /** The runs a side to collect, where there are too few to know the noise. */
  runsNeeded: number | null;
  baseline: Spread | null;
  candidate: Spread | null;
}

/** What a change must show to get a verdict. */
export interface Criterion {
  /** In percent. */
  margin: number;
  /** This figure's part of `FALSE_VERDICTS`. */
  error: number;
}

export interface JudgeOptions {
  higherIsBetter?: boolean;
  /** Keeps the observed figures and withholds the verdict. */
  blocked?: boolean;
  /** How far the ratio can be from 1 with no change at all, because the sides cover different launches. */
  bias?: Interval;
}

/** The chance that identical builds differ in any figure at all. */
export const FALSE_VERDICTS = 0.01;
export const ADVISED_RUNS = 5;
const LEAST_RUNS = 3;

export function hasMoved({ verdict }: { verdict: string }): boolean {
  return verdict === "faster" || verdict === "slower";
}

export function spreadOf({ values }: Sample): Spread | null {
  if (values.length === 0) return null;
  const [min, max] = [Math.min(...values), Math.max(...values)];
  return { runs: values.length, mean: min === max ? min : geometricMean(values), min, max, values };
}

export function judge(
  baseline: Sample,
  candidate: Sample,
  { margin, error }: Criterion,
  { higherIsBetter = false, blocked = false, bias = [1, 1] }: JudgeOptions = {},
): Change {
  const [before, after] = [spreadOf(baseline), spreadOf(candidate)];
  const ratio = before && after ? after.mean / before.mean : null;
  const open = {
    verdict: "inconclusive",
    ratio,
    interval: null,
    runsNeeded: null,
    baseline: before,
    candidate: after,
  } as const;
  if (!before || !after || ratio === null) return { ...open, reason: "no-data" };
  if (blocked) return { ...open, reason: "not-comparable" };
  if (Math.min(before.runs, after.runs) < LEAST_RUNS) return { ...open, reason: "few-runs", runsNeeded: ADVISED_RUNS };

  const measured = ratioInterval(baseline, candidate, error);
  const [low, high] = [measured[0] / bias[1], measured[1] / bias[0]];
  const [floor, ceiling] = [1 - margin / 100, 1 + margin / 100];
  const settled = (verdict: Verdict): Change => ({ ...open, verdict, reason: null, interval: [low, high] });
  if (low > 1 && ratio > ceiling) return settled(higherIsBetter ? "faster" : "slower");
  if (high < 1 && ratio < floor) return settled(higherIsBetter ? "slower" : "faster");
  if (low >= floor && high <= ceiling) return settled("same");
  return { ...open, reason: low > 1 || high < 1 ? "near-margin" : "noise", interval: [low, high] };
}
