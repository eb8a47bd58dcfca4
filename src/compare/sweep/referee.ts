import type { ProfiledSeries } from "../../diagnose/profile.js";
import type { Kernel } from "../../model/kernel.js";
import { distinct } from "../../support/collections.js";
import { type Blocker, blocks, findBlockers, runBlockers } from "../comparability.js";
import { type Change, type Criterion, judge, type Spread, spreadOf } from "../judge.js";
import { judgeKernelTime } from "../kernel-time.js";
import { cutBias, inEachRun, timedLaunches, timeSample } from "../samples.js";
import { isRebatched } from "../work.js";
import type { Contest, Trial } from "./trials.js";

export type Judged = Change & { blockers: Blocker[] };

/** Times and judges the trials of one sweep, all by one figure. */
export interface Referee {
  per: "run" | "launch";
  timeOf(trial: Trial): Spread | null;
  judge(from: Trial, to: Trial): Judged;
}

const perRun = ({ series, kernels }: Trial): Kernel[][] => inEachRun(series, kernels);

/** The series as if it had launched only this kernel, since a failure elsewhere in a run says nothing about it. */
function alone(trial: Trial): ProfiledSeries {
  const { series, kernels } = trial;
  const own = perRun(trial);
  const runs = series.runs.map((run, at) => ({ ...run, kernels: own[at] ?? [] }));
  return { ...series, runs, profile: { ...series.profile, kernels } };
}

/** The settings cut one job into more or fewer launches, as a chunk size does. */
function areRebatched([first, ...others]: Trial[]): boolean {
  const baseline = first?.kernels ?? [];
  const uneven = others.filter(({ kernels }) => timedLaunches(kernels) !== timedLaunches(baseline));
  return uneven.length > 0 && uneven.every(({ kernels }) => isRebatched({ baseline, candidate: kernels }));
}

export function refereeFor(
  timed: Trial[],
  source: Contest["source"],
  criterion: Criterion,
  sameWork: boolean,
): Referee {
  const isEven = distinct(timed.map(({ kernels }) => timedLaunches(kernels))).length <= 1;
  const per = (isEven ? timed.some(({ kernels }) => kernels.length > 1) : sameWork) ? "run" : "launch";
  // An autotuner repeats a fast setting more often, so there the counts say nothing about the work.
  const areRepeats = source === "ranges" && !isEven && !sameWork && !areRebatched(timed);

  function blockersOf(from: Trial, to: Trial): Blocker[] {
    const pair = { label: "", explicit: null, renamed: null, baseline: from.kernels, candidate: to.kernels };
    // Other threads and traffic are what a setting is for, so they do not suggest another input.
    const found =
      source === "ranges"
        ? [from, to].flatMap((trial) => runBlockers([alone(trial)]))
        : findBlockers(alone(from), alone(to), [pair], true);
    return found.filter((blocker) => blocks(blocker, "kernel"));
  }

  return {
    per,
    timeOf: (trial) => spreadOf(timeSample(perRun(trial), per)),
    judge(from, to) {
      const blockers = blockersOf(from, to);
      const blocked = blockers.length > 0;
      if (!areRepeats)
        return { ...judgeKernelTime(from, to, criterion, { blocked, sameWork, renamed: true }), blockers };
      const [before, after] = [perRun(from), perRun(to)];
      const options = { blocked, bias: cutBias(before, after) };
      return { ...judge(timeSample(before, per), timeSample(after, per), criterion, options), blockers };
    },
  };
}
