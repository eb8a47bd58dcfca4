import jStat from "jstat";
import { mean, sum } from "../support/collections.js";

export type Verdict = "faster" | "slower" | "same" | "inconclusive";

/** One value for each run. */
export interface Sample {
  values: number[];
  /** Runs can be identical only because of this step in the measurement, so the spread is never taken as less. */
  resolution: number;
}

export interface Spread {
  runs: number;
  /** Geometric, so that the two means divide into the ratio. */
  mean: number;
  min: number;
  max: number;
  values: number[];
}

export interface Change {
  verdict: Verdict;
  /** Why it is inconclusive. */
  reason: "few-runs" | "noise" | "near-margin" | "not-comparable" | "no-data" | null;
  /** Candidate over baseline. */
  ratio: number | null;
  interval: [number, number] | null;
  /** About how many runs a side would settle an inconclusive result; null when no practical number would. */
  runsNeeded: number | null;
  baseline: Spread | null;
  candidate: Spread | null;
}

export interface Standard {
  /** In percent. */
  margin: number;
  /** How many figures are judged together. */
  tests: number;
}

/** The chance that identical builds differ in any figure at all. */
export const FALSE_VERDICTS = 0.01;
const LEAST_RUNS = 3;
const ADVISED_RUNS = 5;
const RUNS_TO_TRY = [4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100];

interface Logs {
  mean: number;
  variance: number;
  runs: number;
}

export function hasMoved({ verdict }: { verdict: string }): boolean {
  return verdict === "faster" || verdict === "slower";
}

export function spreadOf({ values }: Sample): Spread | null {
  if (values.length === 0) return null;
  const [min, max] = [Math.min(...values), Math.max(...values)];
  return { runs: values.length, mean: min === max ? min : Math.exp(mean(values.map(Math.log))), min, max, values };
}

function logsOf({ values, resolution }: Sample): Logs {
  const logs = values.map(Math.log);
  const centre = mean(logs);
  const variance = sum(logs.map((log) => (log - centre) ** 2)) / (logs.length - 1);
  return {
    mean: centre,
    variance: Math.max(variance, (resolution / 2 / Math.exp(centre)) ** 2, 1e-18),
    runs: logs.length,
  };
}

/** Welch's interval for the ratio, with Bonferroni's correction. */
function intervalOf(a: Logs, b: Logs, tests: number): [number, number] {
  const [va, vb] = [a.variance / a.runs, b.variance / b.runs];
  const freedom = (va + vb) ** 2 / (va ** 2 / (a.runs - 1) + vb ** 2 / (b.runs - 1));
  const half = jStat.studentt.inv(1 - FALSE_VERDICTS / tests / 2, freedom) * Math.sqrt(va + vb);
  return [Math.exp(b.mean - a.mean - half), Math.exp(b.mean - a.mean + half)];
}

function direction(ratio: number, [low, high]: [number, number], margin: number): "up" | "down" | "same" | null {
  const [floor, ceiling] = [1 - margin / 100, 1 + margin / 100];
  if (low > 1 && ratio > ceiling) return "up";
  if (high < 1 && ratio < floor) return "down";
  return low >= floor && high <= ceiling ? "same" : null;
}

/** `blocked` keeps the observed figures and withholds the verdict. */
export function judge(
  baseline: Sample,
  candidate: Sample,
  { margin, tests }: Standard,
  { higherIsBetter = false, blocked = false } = {},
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

  const [a, b] = [logsOf(baseline), logsOf(candidate)];
  const interval = intervalOf(a, b, tests);
  const moved = direction(ratio, interval, margin);
  if (moved === "same") return { ...open, verdict: "same", reason: null, interval };
  if (moved)
    return { ...open, verdict: (moved === "up") === higherIsBetter ? "faster" : "slower", reason: null, interval };
  const settles = (runs: number): boolean =>
    runs > Math.min(a.runs, b.runs) &&
    direction(ratio, intervalOf({ ...a, runs }, { ...b, runs }, tests), margin) !== null;
  const isReal = interval[0] > 1 || interval[1] < 1;
  return { ...open, reason: isReal ? "near-margin" : "noise", interval, runsNeeded: RUNS_TO_TRY.find(settles) ?? null };
}
