import { distinct } from "../support/collections.js";
import { type Change, type Criterion, type JudgeOptions, judge } from "./judge.js";
import { cutBias, inEachRun, timeSample } from "./samples.js";
import type { KernelTime, LaunchedKernel, TimedRuns } from "./timed-kernel.js";
import { isRebatched, passesOf } from "./work.js";

/** One kernel in one series, or several that count as one. */
export interface KernelsIn {
  series: TimedRuns;
  kernels: LaunchedKernel[];
}

export interface TimeChange extends Change {
  /** What was judged: a run's summed time, or, where the launch counts differ, the time of one launch. */
  per: "run" | "launch";
  /** It is slower. Where the work is known to be equal, fewer launches can make up for slower ones. */
  regression: boolean;
}

export interface TimeOptions {
  /** Keeps the observed figures and withholds the verdict. `findBlockers` says when to. */
  blocked?: boolean;
  /** The two series are known to do the same work. */
  sameWork?: boolean;
  /** The author named these kernels as doing one job. */
  grouped?: boolean;
  /** We paired them across a rename, so one launch may be another amount of work. */
  renamed?: boolean;
}

/** Judges a kernel's time in one series against another, for any numbers of runs and launches. */
export function judgeKernelTime(
  baseline: KernelsIn,
  candidate: KernelsIn,
  criterion: Criterion,
  { blocked = false, sameWork = false, grouped = false, renamed = false }: TimeOptions = {},
): TimeChange {
  const before = inEachRun(baseline.series, baseline.kernels);
  const after = inEachRun(candidate.series, candidate.kernels);
  const isEven = (runs: KernelTime[][]): boolean =>
    distinct(runs.map((kernels) => passesOf(kernels, grouped))).length <= 1;
  const judged = (per: TimeChange["per"], options: JudgeOptions): Change =>
    judge(timeSample(before, per, baseline.kernels), timeSample(after, per, candidate.kernels), criterion, options);
  const summed = (withheld: boolean): TimeChange => {
    const change = judged("run", { blocked: withheld });
    return { per: "run", regression: change.verdict === "slower", ...change };
  };
  const members = [baseline.kernels.length, candidate.kernels.length] as const;
  if (members.includes(0) || isEven([...before, ...after])) return summed(blocked);
  const isWhole = sameWork && isEven(before) && isEven(after);
  // The mean launch of several kernels or shapes changes with their mix.
  const isFused = (isWhole && (grouped || renamed)) || members[0] + members[1] > 2;
  if (isFused || isRebatched({ baseline: baseline.kernels, candidate: candidate.kernels }))
    return summed(blocked || !isWhole);
  const change = judged("launch", { blocked, bias: cutBias(before, after) });
  // A new kernel that loops inside one launch is slower a launch and faster in all.
  if (renamed && Math.log(change.ratio ?? 1) * Math.log(summed(true).ratio ?? 1) < 0) return summed(true);
  return { per: "launch", regression: (isWhole ? summed(blocked) : change).verdict === "slower", ...change };
}
