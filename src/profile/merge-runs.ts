import { functionName } from "../identity/parse-name.js";
import { type Kernel, LAUNCH_JITTER_NS, launchCount, timerResolution } from "../model/kernel.js";
import type { Notice } from "../model/notice.js";
import type { RangeTime, Run } from "../model/run.js";
import {
  distinct,
  distinctBy,
  groupBy,
  highest,
  mean,
  type NonEmpty,
  present,
  rankBy,
} from "../support/collections.js";
import { outliersOf } from "../support/outliers.js";
import { toMetrics } from "./measures.js";
import { isSameRun } from "./read-run.js";

/** Each run gives these with slightly different figures, and one says enough. */
const ONCE_A_SERIES = ["autotuning", "open-search", "start-up", "several-gpus", "overlapping-launches"];

/** The runs of one program and workload, as figures per run. */
export interface MergedRuns {
  kernels: Kernel[];
  ranges: RangeTime[];
  /** How many runs the times are a mean of. */
  runs: number;
  notices: Notice[];
}

interface MergedKernel {
  kernel: Kernel;
  runs: number;
  /** The runs' own kernels whose time lies far from the others'. */
  outlying: Kernel[];
}

/** Times come from the captures that saw the most launches of it; counters from the richest. */
function mergeKernel(timed: NonEmpty<Kernel>, countersOnly: Kernel[]): MergedKernel {
  const most = highest(...timed.map((kernel) => kernel.timed));
  const complete = timed.filter((kernel) => kernel.timed === most);
  const byRichness = rankBy([...timed, ...countersOnly], ({ measures }) => measures.length);
  const [base = timed[0]] = rankBy(complete, ({ followers }) => followers.size);
  const measures = distinctBy(
    byRichness.flatMap((kernel) => kernel.measures),
    ({ name }) => name,
  );
  const totals = present(complete.map((kernel) => kernel.totalNs));
  const outliers = outliersOf(totals, Math.max(timerResolution([base]), LAUNCH_JITTER_NS / 2));
  const kernel = {
    ...base,
    gpu: byRichness.find(({ gpu }) => gpu)?.gpu ?? null,
    totalNs: totals.length > 0 ? mean(totals.filter((ns) => !outliers.includes(ns))) : null,
    minNs: totals.length > 0 ? Math.min(...present(complete.map(({ minNs }) => minNs))) : null,
    maxNs: highest(...complete.map(({ maxNs }) => maxNs)) ?? null,
    measures,
    metrics: measures.length > 0 ? toMetrics(measures) : base.metrics,
    hasRules: byRichness.some(({ hasRules }) => hasRules),
    ncuAdvice: byRichness.find(({ ncuAdvice }) => ncuAdvice)?.ncuAdvice ?? null,
  };
  return {
    kernel,
    runs: complete.length,
    outlying: complete.filter(({ totalNs }) => outliers.includes(totalNs ?? -1)),
  };
}

function mergeRanges(runs: Run[], launches: number): RangeTime[] {
  const whole = runs.filter(
    (run) => run.ranges.some(({ name }) => name !== "") && launchCount(run.kernels) === launches,
  );
  return [
    ...groupBy(
      whole.flatMap(({ ranges }) => ranges),
      ({ name }) => name,
    ).values(),
  ].map((same) => ({
    ...same[0],
    totalNs: mean(same.map(({ totalNs }) => totalNs)),
  }));
}

/** One notice for each run that some kernel's figure leaves out, with the kernel that strayed by most time. */
function outlyingRuns(runs: Run[], merged: MergedKernel[]): Notice[] {
  const usual = new Map(merged.flatMap(({ kernel, outlying }) => outlying.map((own) => [own, kernel.totalNs ?? 0])));
  return runs.flatMap(({ file, kernels }): Notice[] => {
    const strays = kernels
      .filter((kernel) => usual.has(kernel))
      .map((own) => ({ kernel: functionName(own.name), ns: own.totalNs ?? 0, usualNs: usual.get(own) ?? 0 }));
    const [worst] = rankBy(strays, ({ ns, usualNs }) => Math.abs(ns - usualNs));
    return worst ? [{ id: "outlying-run", file, ...worst, others: strays.length - 1 }] : [];
  });
}

/** `counters` are further captures that lend their metrics but are not timed. */
export function mergeRuns(given: Run[], counters: Run[] = []): MergedRuns {
  const notices = [...given, ...counters].flatMap((run) => run.notices);
  const precise = rankBy(given, (run) => -(run.kernels[0]?.stepNs ?? 0));
  const runs = given.filter((run) => {
    const original = precise.find((other) => isSameRun(other, run));
    if (original && original !== run) notices.push({ id: "same-run", files: [original.file, run.file] });
    return original === run;
  });
  const untimed = [...given.filter((run) => !runs.includes(run)), ...counters];
  const counted = groupBy(
    untimed.flatMap(({ kernels }) => kernels),
    ({ key }) => key,
  );
  const merged = [
    ...groupBy(
      runs.flatMap(({ kernels }) => kernels),
      ({ key }) => key,
    ),
  ].map(([key, same]) =>
    same.length === 1 && !counted.has(key)
      ? { kernel: same[0], runs: 1, outlying: [] }
      : mergeKernel(same, counted.get(key) ?? []),
  );
  const kernels = merged.map(({ kernel }) => kernel);
  const launches = launchCount(kernels);
  for (const run of runs)
    if (launchCount(run.kernels) < launches) notices.push({ id: "partial-capture", file: run.file });
  notices.push(...outlyingRuns(runs, merged));
  return {
    kernels,
    ranges: mergeRanges(runs, launches),
    runs: Math.min(runs.length, ...distinct(merged.map((entry) => entry.runs))),
    notices: distinctBy(notices, (notice) => (ONCE_A_SERIES.includes(notice.id) ? notice.id : JSON.stringify(notice))),
  };
}
