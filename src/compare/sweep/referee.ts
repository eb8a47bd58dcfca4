import type { ProfiledSeries } from "../../diagnose/profile.js";
import { launchCount } from "../../model/kernel.js";
import { distinct } from "../../support/collections.js";
import { blocks, findBlockers, runBlockers } from "../comparability.js";
import { type Criterion, judge, type Spread, spreadOf, TOO_FAR_APART } from "../judge.js";
import { cutBias, inEachRun, type TimeSample, timedLaunches, timeSample } from "../samples.js";
import type { KernelTime } from "../timed-kernel.js";
import type { Judged } from "./standings.js";
import { type Contest, launchesFollowSetting, workOf } from "./trials.js";
import type { CountedTrial } from "./tuned-kernel.js";

export type Per = "run" | "launch";

/** Times and judges the trials of one sweep, all by one figure. */
export interface Referee {
  timeOf(trial: CountedTrial): Spread | null;
  judge(from: CountedTrial, to: CountedTrial): Judged;
}

/** Padding, and a last launch that is a part one. */
const SAME_AMOUNT = 1.1;

/**
 * Settings that launch the tuned kernel unequally often either cut one job into parts, and are judged by their sums,
 * or repeat it, and are judged by one launch. `either`: nothing shows which.
 */
export function countingOf(
  trials: CountedTrial[],
  source: Contest["source"],
  sameWork: boolean | undefined,
): Per | "either" {
  if (distinct(trials.map(({ tuned }) => timedLaunches(tuned))).length <= 1)
    return trials.some(({ kernels }) => kernels.length > 1) ? "run" : "launch";
  if (sameWork !== undefined) return sameWork ? "run" : "launch";
  const isEqual = (figure: "threads" | "operations" | "bytes", per: Per): boolean => {
    const amounts = trials.map(({ tuned }) => workOf(tuned)[figure] / (per === "run" ? 1 : launchCount(tuned)));
    return Math.max(...amounts) < SAME_AMOUNT * Math.min(...amounts);
  };
  const isOneJob = (["threads", "operations", "bytes"] as const).some(
    (work) => isEqual(work, "run") && !isEqual(work, "launch"),
  );
  if (isOneJob || launchesFollowSetting(trials.map(({ setting, tuned }) => ({ setting, kernels: tuned }))))
    return "run";
  // A whole program that repeats a launch more often, as a solver does, may need to.
  return source === "ranges" && (isEqual("operations", "launch") || isEqual("bytes", "launch")) ? "launch" : "either";
}

/** The series as if it had launched only these kernels, since a failure elsewhere in a run says nothing about them. */
function alone({ series, kernels }: CountedTrial): ProfiledSeries {
  const own = inEachRun(series, kernels);
  const runs = series.runs.map((run, at) => ({ ...run, kernels: own[at] ?? [] }));
  return { ...series, runs, profile: { ...series.profile, kernels } };
}

/** For one launch of the tuned kernel, with its part of the others. A sum leaves out the runs that were cut short. */
function sampleOf({ timings, kernels, tuned }: CountedTrial, per: Per): TimeSample & { disturbed: number[] } {
  const [all, passes] = [inEachRun(timings, kernels), inEachRun(timings, tuned).map(timedLaunches)];
  const shared = (kernel: KernelTime, count: number): KernelTime => ({
    ...kernel,
    timed: kernel.timed / count,
    totalNs: kernel.totalNs && kernel.totalNs / count,
  });
  const most = Math.max(...passes);
  const runs =
    per === "run"
      ? all.filter((_, at) => passes[at] === most)
      : all.map((run, at) => (passes[at] ? run.map((kernel) => shared(kernel, passes[at] ?? 1)) : []));
  const sample = timeSample(runs, "run", kernels);
  const [slower, faster] = [Math.max(...sample.values), Math.min(...sample.values)];
  // A disturbance only adds time, so of two runs the faster is kept.
  return runs.length === 2 && slower > TOO_FAR_APART * faster
    ? { ...timeSample(runs.toSpliced(sample.values.indexOf(slower), 1), "run", kernels), disturbed: [slower] }
    : { ...sample, disturbed: [] };
}

export function refereeFor(per: Per, source: Contest["source"], criterion: Criterion): Referee {
  return {
    timeOf(trial) {
      const sample = sampleOf(trial, per);
      const spread = spreadOf(sample);
      return spread && { ...spread, outliers: [...spread.outliers, ...sample.disturbed] };
    },
    judge(from, to) {
      const pair = { label: "", explicit: null, renamed: null, baseline: from.kernels, candidate: to.kernels };
      // Other threads and traffic are what a setting is for, so they do not suggest another input.
      const found =
        source === "ranges"
          ? [from, to].flatMap((trial) => runBlockers([alone(trial)]))
          : findBlockers(alone(from), alone(to), [pair], true);
      const blockers = found.filter((blocker) => blocks(blocker, "kernel"));
      const [before = [], after = []] = [from, to].map(({ timings, tuned }) => inEachRun(timings, tuned));
      const options = { blocked: blockers.length > 0, ...(per === "launch" && { bias: cutBias(before, after) }) };
      return { ...judge(sampleOf(from, per), sampleOf(to, per), criterion, options), blockers };
    },
  };
}
