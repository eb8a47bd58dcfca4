// Whose counters a capture is after, once the times are known.
import type { Kernel } from "../model/kernel.js";
import type { Run } from "../model/run.js";
import { settingText } from "../model/setting.js";
import type { Analysis } from "../study/analysis.js";
import { rankBy } from "../support/collections.js";
import type { Journal } from "./journal.js";
import { isSameSeries, type Step } from "./plan/steps.js";

/** Some kernels of a timed run. */
export interface Wanted {
  run: Run;
  kernels: Kernel[];
}

/** Null where the step's variant needs no counters on its workload; `all` where no run was timed to choose by. */
export type WantedBy = (step: Step) => Wanted | "all" | null;

/** A page explains this many of a sweep's cliffs. */
const MOST_CLIFFS = 3;

export function timedRun({ profiled }: Journal, like: Step): Run | undefined {
  return profiled.find(({ step }) => step.kind === "timing" && isSameSeries(step, like))?.run;
}

export function everyKernelIn(journal: Journal): WantedBy {
  return (step) => {
    const run = timedRun(journal, step);
    return run ? { run, kernels: run.kernels } : "all";
  };
}

/** A sweep's page discusses its best and slowest settings, and the two sides of its steepest cliffs. Any other discusses every variant. */
export function isDiscussed({ sweeps, featured, comparison }: Analysis, step: Step): boolean {
  const discussed = sweeps.flatMap(({ cliffs, points }) => {
    const sides = cliffs.slice(0, MOST_CLIFFS).flatMap(({ slow, fast }) => [slow, fast].map(settingText));
    const [slowest] = rankBy(points, ({ ratio }) => ratio);
    return points.filter((point) => point === slowest || sides.includes(settingText(point.parameters)));
  });
  return (
    step.variant === comparison?.baseline ||
    featured.some((series) => isSameSeries(series, step)) ||
    discussed.some(({ variant, workload }) => variant === step.variant && (workload ?? "") === step.workload)
  );
}
