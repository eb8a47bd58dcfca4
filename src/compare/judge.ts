import { geometricMean } from "../support/collections.js";
import { type Interval, LEAST_RUNS, ratioInterval, type Sample } from "./interval.js";
import { type Bound, isBeyondNoise, noiseBound } from "./noise-bound.js";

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
  /** What it was judged by: the spread of both sides, that of the only side with three runs, or `bound`. */
  basis: "spread" | "stored-spread" | "bound" | null;
  /** The noise bound, where that is the basis. */
  bound: Bound | null;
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

/** People act on totals and end-to-end figures, so these keep this part of the error however many kernels there are. */
const HEADLINE_SHARE = 0.3;

/** Shares one chance of a false verdict among this many totals or end-to-end figures, and this many kernels. */
export function criteriaFor(
  headlines: number,
  kernels: number,
  margin: number,
): Record<"headline" | "kernel", Criterion> {
  const share = Math.max(HEADLINE_SHARE, headlines / (headlines + kernels));
  return {
    headline: { margin, error: (FALSE_VERDICTS * share) / Math.max(1, headlines) },
    kernel: { margin, error: (FALSE_VERDICTS * (1 - share)) / Math.max(1, kernels) },
  };
}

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
  const change = (known: Partial<Change>): Change => ({
    verdict: "inconclusive",
    reason: null,
    ratio,
    interval: null,
    basis: null,
    bound: null,
    runsNeeded: null,
    baseline: before,
    candidate: after,
    ...known,
  });
  if (!before || !after || ratio === null) return change({ reason: "no-data" });
  if (blocked) return change({ reason: "not-comparable" });

  const moved = ratio > 1 === higherIsBetter ? "faster" : "slower";
  const isPlain = Math.abs(ratio - 1) > margin / 100 && isBeyondNoise(baseline, candidate, bias);
  const byBound = (known: Partial<Change>): Change =>
    change({ basis: "bound", bound: noiseBound(baseline, candidate), ...known });
  if (Math.max(before.runs, after.runs) < LEAST_RUNS)
    return byBound(isPlain ? { verdict: moved } : { reason: "few-runs", runsNeeded: ADVISED_RUNS });

  const measured = ratioInterval(baseline, candidate, error);
  const [low, high] = [measured[0] / bias[1], measured[1] / bias[0]];
  const bySpread = (known: Partial<Change>): Change =>
    change({
      basis: Math.min(before.runs, after.runs) < LEAST_RUNS ? "stored-spread" : "spread",
      interval: [low, high],
      ...known,
    });
  const [floor, ceiling] = [1 - margin / 100, 1 + margin / 100];
  if ((low > 1 && ratio > ceiling) || (high < 1 && ratio < floor)) return bySpread({ verdict: moved });
  if (low >= floor && high <= ceiling) return bySpread({ verdict: "same" });
  // What any one run a side would settle is not unsettled by having more.
  if (isPlain) return byBound({ verdict: moved });
  return bySpread({ reason: low > 1 || high < 1 ? "near-margin" : "noise" });
}
