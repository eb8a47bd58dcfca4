// How a capture's plan and progress read.
import type { Journal } from "../capture/journal.js";
import { type Step, stepName } from "../capture/plan/steps.js";
import type { Progress } from "../capture/progress.js";
import { isCollective } from "../identity/library-name.js";
import { functionName } from "../identity/parse-name.js";
import { type Kernel, totalNs } from "../model/kernel.js";
import type { Run } from "../model/run.js";
import type { Terminal } from "./terminal.js";

/** A log gets a line this often, and no more often than the second however short the steps are. */
const [USUAL_LOG_MS, LEAST_LOG_MS] = [15_000, 1000];
const MOST_PLAN_LINES = 12;

const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;

function duration(seconds: number): string {
  return seconds < 100 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

function progressLine({ step, at, of, seconds, launches, secondsLeft }: Progress): string {
  const planned = step.choice ? ` of ${step.choice.launches}` : "";
  const parts = [
    `[${at}/${of}] ${stepName(step)}`,
    launches && `${launches}${planned} launches`,
    seconds >= 1 && `${duration(seconds)} so far`,
    secondsLeft !== null && secondsLeft >= 1 && `about ${duration(secondsLeft)} left`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** A terminal gets one line that is rewritten, and a log a new one for each step and now and then within it. */
export function progressPrinter(terminal: Terminal): (progress: Progress) => void {
  let [lastAt, lastMs] = [0, Number.NEGATIVE_INFINITY];
  return (progress) => {
    if (terminal.streams.interactive) return terminal.status(progressLine(progress));
    if (performance.now() - lastMs < (progress.at === lastAt ? USUAL_LOG_MS : LEAST_LOG_MS)) return;
    [lastAt, lastMs] = [progress.at, performance.now()];
    terminal.note(progressLine(progress));
  };
}

function planLine(step: Step): string {
  if (!step.choice) return `  ${stepName(step)}${step.kind === "thorough" ? ": every launch" : ""}`;
  const { launches, kernels, run, isSample } = step.choice;
  const taken = `  ${stepName(step)}: ${counted(launches, "launch", "launches")}`;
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
  const passes = steps.filter(({ kind }) => kind === "thorough");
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
