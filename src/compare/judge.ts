import { LAUNCH_JITTER_NS } from "../model/kernel.js";
import { compact, rankBy } from "../support/collections.js";
import { outliersOf, usualValue } from "../support/outliers.js";
import { atOneClock, type ClockChange } from "./clock.js";
import { type Interval, knownRuns, LEAST_RUNS, rangeOf, ratioInterval, type Sample, type Summary } from "./interval.js";
import { type LongLaunch, withoutLongLaunches } from "./long-launch.js";
import { type Bound, isBeyondNoise, noiseBound } from "./noise-bound.js";
import { isTime } from "./samples.js";

export type Verdict = "faster" | "slower" | "same" | "inconclusive";

export interface Spread {
  runs: number;
  /** The stated figure. It is geometric, so that the two means divide into the ratio, and leaves out the `outliers`. */
  mean: number;
  min: number;
  max: number;
  values: number[];
  /** The values that lie apart from the others. */
  outliers: number[];
  /** Where `values` has only the median or mean that was typed. */
  summary?: Summary;
}

/** How one figure differs between the baseline's runs and the candidate's. */
export interface Change {
  verdict: Verdict;
  /** Why it is inconclusive. `clock`: cycles moved and time did not, and no counter tells which of them counts.
   * `long-launch`: the verdict would rest on one launch that may have been cold. */
  reason: "few-runs" | "noise" | "near-margin" | "clock" | "long-launch" | "not-comparable" | "no-data" | null;
  /** Candidate over baseline. */
  ratio: number | null;
  interval: [number, number] | null;
  /** It is inconclusive, and its runs are too far apart to say anything. */
  isTooNoisy: boolean;
  /** Null where the runs had one SM clock, or do not tell theirs. */
  clock: ClockChange | null;
  longLaunch: LongLaunch | null;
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
/** In percent. Runs that took turns share their drift; those of another day or machine do not. */
export const OTHER_DAY_MARGIN = 5;

/** An interval whose ends are this many times apart. */
const TOO_WIDE = 3;
/** Of two runs this far apart one was disturbed, and nothing tells which. */
export const TOO_FAR_APART = 1.5;
/** One run that lies apart is a disturbance, and so is one in this many. More often than that, it is the build. */
const RUNS_PER_DISTURBANCE = 4;
/** Leaving out a run that is nearer than `FAR` makes mere noise look small, so that look gets only this part of the error. */
const ERROR_WITHOUT_OUTLIERS = 0.05;
const FAR = 1.75;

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

export function spreadOf(sample: Sample): Spread | null {
  const { values, resolution, summary } = sample;
  if (values.length === 0) return null;
  const outliers = compact(outliersOf(values, Math.max(resolution, isTime(sample) ? LAUNCH_JITTER_NS / 2 : 0)));
  const [min, max] = rangeOf(sample);
  const spread = {
    runs: values.length,
    mean: usualValue(values, outliers),
    min,
    max,
    values: compact(values),
    outliers,
  };
  return summary ? { ...spread, runs: summary.count ?? 1, summary } : spread;
}

/** So many of its runs lie apart that the verdict must count them. */
export const isOftenApart = ({ runs, outliers }: Spread): boolean =>
  outliers.length > Math.max(1, runs / RUNS_PER_DISTURBANCE);

/** The sample without its few disturbed runs; itself if it has none, or too many. */
function undisturbed(sample: Sample, spread: Spread): Sample {
  const { outliers } = spread;
  if (outliers.length === 0 || isOftenApart(spread)) return sample;
  const values = sample.values.filter((value) => !outliers.includes(value));
  const strays = isTime(sample) ? outliersOf(sample.cycles, 0) : [];
  return { ...sample, values, ...(isTime(sample) && { cycles: sample.cycles.filter((one) => !strays.includes(one)) }) };
}

const areFar = ({ outliers, mean }: Spread): boolean =>
  outliers.every((value) => Math.max(value / mean, mean / value) > FAR);

function judgeValues(
  baseline: Sample,
  candidate: Sample,
  { margin, error }: Criterion,
  { higherIsBetter = false, blocked = false, bias = [1, 1] }: JudgeOptions,
): Change {
  const [before, after] = [spreadOf(baseline), spreadOf(candidate)];
  const ratio = before && after ? after.mean / before.mean : null;
  const change = (known: Partial<Change>): Change => ({
    verdict: "inconclusive",
    reason: null,
    ratio,
    interval: null,
    isTooNoisy: false,
    clock: null,
    longLaunch: null,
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
  // Runs that cover different launches differ for that reason, and `bias` allows for all of them.
  const [a, b] =
    bias[0] === bias[1] ? [undisturbed(baseline, before), undisturbed(candidate, after)] : [baseline, candidate];
  const isDisturbed = a !== baseline || b !== candidate;
  const isFar = isDisturbed && areFar(before) && areFar(after);
  const isPlain =
    Math.abs(ratio - 1) > margin / 100 &&
    (isFar ? isBeyondNoise(a, b, bias) : isBeyondNoise(baseline, candidate, bias));
  const byBound = (known: Partial<Change>): Change =>
    change({ basis: "bound", bound: noiseBound(baseline, candidate), ...known });
  if (Math.max(knownRuns(baseline), knownRuns(candidate)) < LEAST_RUNS) {
    const isTooNoisy = [before, after].some(({ min, max }) => max > TOO_FAR_APART * min);
    return byBound(isPlain ? { verdict: moved } : { reason: "few-runs", runsNeeded: ADVISED_RUNS, isTooNoisy });
  }

  const [floor, ceiling] = [1 - margin / 100, 1 + margin / 100];
  const bySpread = (measured: Interval): Change => {
    const [low, high] = [measured[0] / bias[1], measured[1] / bias[0]];
    const known: Partial<Change> = {
      basis: Math.min(knownRuns(baseline), knownRuns(candidate)) < LEAST_RUNS ? "stored-spread" : "spread",
      interval: [low, high],
    };
    if ((low > 1 && ratio > ceiling) || (high < 1 && ratio < floor)) return change({ verdict: moved, ...known });
    if (low >= floor && high <= ceiling) return change({ verdict: "same", ...known });
    const isReal = low > 1 || high < 1;
    return change({ reason: isReal ? "near-margin" : "noise", isTooNoisy: !isReal && high > TOO_WIDE * low, ...known });
  };
  const looks = [ratioInterval(baseline, candidate, error)];
  if (isDisturbed && Math.max(a.values.length, b.values.length) >= LEAST_RUNS)
    looks.push(ratioInterval(a, b, isFar ? error : error * ERROR_WITHOUT_OUTLIERS));
  const judged = rankBy(looks, ([low, high]) => low / high).map(bySpread);
  // What any one run a side would settle is not unsettled by having more.
  return judged.find(({ reason }) => !reason) ?? (isPlain ? byBound({ verdict: moved }) : (judged[0] as Change));
}

/** Zero has no logarithm, so counts that reach it are judged half a step higher. They get no interval, and no ratio from zero. */
function judgeFromZero(baseline: Sample, candidate: Sample, criterion: Criterion, options: JudgeOptions): Change {
  const half = (baseline.resolution || 1) / 2;
  const raised = ({ values, resolution, summary }: Sample): Sample => ({
    values: values.map((value) => value + half),
    resolution,
    summary: summary && {
      ...summary,
      min: summary.min === null ? null : summary.min + half,
      max: summary.max === null ? null : summary.max + half,
    },
  });
  const [before, after] = [spreadOf(baseline), spreadOf(candidate)];
  const ratio = !before || !after ? null : before.mean > 0 ? after.mean / before.mean : after.mean === 0 ? 1 : null;
  const change = judgeValues(raised(baseline), raised(candidate), criterion, options);
  return {
    ...change,
    ratio,
    interval: null,
    isTooNoisy: change.reason === "noise",
    baseline: before,
    candidate: after,
  };
}

/** Where the SM clock differed between the runs, a verdict must also hold at one clock. */
function judgeAtOneClock(baseline: Sample, candidate: Sample, criterion: Criterion, options: JudgeOptions): Change {
  const measured = judgeValues(baseline, candidate, criterion, options);
  const even = options.blocked ? null : atOneClock(baseline, candidate);
  if (!even) return measured;
  const clock = { baseline: even.baseline, candidate: even.candidate, isRestated: true };
  const restated = judgeValues(...even.likely, criterion, options);
  if (restated.verdict === measured.verdict) return { ...measured, clock: { ...clock, isRestated: false } };
  const least = judgeValues(...even.least, criterion, options).ratio ?? 1;
  const isBorneOut = (least - 1) * Math.sign((restated.ratio ?? 1) - 1) > criterion.margin / 100;
  if (!hasMoved(restated) || isBorneOut) return { ...restated, clock };
  return { ...restated, verdict: "inconclusive", reason: "clock", interval: null, clock };
}

/** The verdict on one figure. It may not rest on a long launch that one side lacks, nor be reversed by one that both have. */
export function judge(baseline: Sample, candidate: Sample, criterion: Criterion, options: JudgeOptions = {}): Change {
  if (!isTime(baseline) && (rangeOf(baseline)[0] === 0 || rangeOf(candidate)[0] === 0))
    return judgeFromZero(baseline, candidate, criterion, options);
  const change = judgeAtOneClock(baseline, candidate, criterion, options);
  const long = options.blocked ? null : withoutLongLaunches(baseline, candidate);
  if (!long) return change;
  const usual = judgeAtOneClock(...long.sides, criterion, options);
  const longLaunch = { side: long.side, ns: long.ns, ratio: usual.ratio };
  if (Math.abs((usual.ratio ?? 1) / (change.ratio ?? 1) - 1) < criterion.margin / 100) return change;
  const isReversed =
    hasMoved(usual) && usual.verdict !== change.verdict && (usual.verdict === "slower" || hasMoved(change));
  if (long.side === "both" && !isReversed) return change;
  const holds = usual.verdict === change.verdict || !(hasMoved(usual) || hasMoved(change));
  return holds
    ? { ...change, longLaunch }
    : { ...change, verdict: "inconclusive", reason: "long-launch", interval: null, longLaunch };
}
