// How a capture's plan reads.
import type { Journal } from "../capture/journal.js";
import { type Step, stepName } from "../capture/plan/steps.js";
import { isCollective } from "../identity/library-name.js";
import { functionName } from "../identity/parse-name.js";
import { type Kernel, totalNs } from "../model/kernel.js";
import type { Run } from "../model/run.js";
import { duration } from "./progress.js";

const MOST_PLAN_LINES = 12;

function planLine(step: Step): string {
  if (!step.choice) return `  ${stepName(step)}${step.kind === "counters" ? ": every launch" : ""}`;
  const { launches, kernels, run, isSample } = step.choice;
  const taken = `  ${stepName(step)}: ${launches} ${launches === 1 ? "launch" : "launches"}`;
  if (isSample)
    return `${taken} of ${functionName(kernels[0]?.name ?? "")}, whose ${kernels.length} shapes are too many`;
  const share = Math.floor((100 * (totalNs(kernels) ?? 0)) / (totalNs(run.kernels) || 1));
  const which =
    kernels.length < run.kernels.length
      ? `${kernels.length} of ${run.kernels.length} kernels, with ${share}% of the kernel time`
      : "every kernel";
  return `${taken}, covering ${which}`;
}

export function planText(steps: Step[], seconds: number, { profiled }: Journal): string {
  const passes = steps.filter(({ kind }) => kind === "counters");
  const isChosen = passes.every(({ choice }) => choice?.filters.length);
  const taken = new Set(passes.flatMap(({ choice }) => choice?.kernels.map(({ key }) => key) ?? []));
  const omits = (isOfKind: (kernel: Kernel, run: Run) => boolean | undefined): boolean =>
    profiled.some(({ run }) => run.kernels.some((kernel) => isOfKind(kernel, run) && !taken.has(kernel.key)));
  const leftOut = [
    profiled.some(({ run }) => run.trials) && "autotuning trials",
    omits(({ key }, { startUp }) => startUp?.has(key)) && "kernels that run only at start-up",
    omits(({ name }) => isCollective(name)) && "communication kernels, which hang when they are replayed",
  ].filter((kind) => kind !== false);
  return [
    steps.length === 0
      ? "No counters are planned."
      : `Plan${seconds >= 1 ? `, expected to take about ${duration(seconds)}` : ""}:`,
    ...steps.slice(0, MOST_PLAN_LINES).map(planLine),
    steps.length > MOST_PLAN_LINES && `  and ${steps.length - MOST_PLAN_LINES} more`,
    isChosen && leftOut.length > 0 && `The plan leaves out ${new Intl.ListFormat("en-GB").format(leftOut)}.`,
    passes.some(({ choice }) => choice?.isCut) &&
      "--budget allows more time for counters, and --all-counters collects those of every launch.",
  ]
    .filter(Boolean)
    .join("\n");
}
