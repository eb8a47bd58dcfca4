import { METRICS } from "../../gpu/metrics.js";
import { distinct, present } from "../../support/collections.js";
import type { CaptureOrder } from "./order.js";
import { isProfiled, type Step } from "./steps.js";

const COLLECTS = /^--(?:set|section|metrics)(?:=|$)/;
/** What the rules read, and the rest of the stall reasons, instruction mix and memory tables: a GPU is not always at hand again. */
const SECTIONS = distinct([
  ...present(Object.values(METRICS).map(({ section }) => section)),
  ...["SchedulerStats", "WarpStateStats", "InstructionStats", "ComputeWorkloadAnalysis"],
  ...["MemoryWorkloadAnalysis_Chart", "MemoryWorkloadAnalysis_Tables"],
]);
/** These take one pass, so ncu neither replays a launch nor saves the GPU's memory. */
const TIMED = ["duration", "cycles", "registers", "staticShared", "dynamicShared"] as const;
const TIMING_METRICS = TIMED.map((id) => METRICS[id].names[0]).join(",");

/** Where ncu prints the raw page, and where it saves the report, which shows its progress and holds the source page. */
export interface Outputs {
  log: string;
  report: string;
}

/** The user's own --set, --section and --metrics belong to the thorough pass alone. */
function withoutCollection(options: string[]): string[] {
  return options.filter(
    (option, at) => !COLLECTS.test(option) && !/^--(?:set|section|metrics)$/.test(options[at - 1] ?? ""),
  );
}

/** Sampling the CPU needs rights that few have, a helper process may outlive the program, and a graph hides its kernels. */
export function nsysCommand({ command }: Step, report: string): string[] {
  const options = [
    "--trace=cuda,nvtx",
    "--wait=primary",
    "--sample=none",
    "--cpuctxsw=none",
    "--cuda-graph-trace=node",
  ];
  return ["nsys", "profile", ...options, "--output", report, ...command];
}

export function commandFor(step: Step, { settings, ncuOptions }: CaptureOrder, { log, report }: Outputs): string[] {
  if (step.kind === "timeline") return nsysCommand(step, "timeline.nsys-rep");
  if (!isProfiled(step)) return step.command;
  // ncu refuses an option that is given twice.
  const unlessTyped = (option: string, value: string): string[] =>
    ncuOptions.some((typed) => typed.split("=")[0] === option) ? [] : [option, value];
  const thorough = [
    ...unlessTyped("--import-source", "yes"),
    ...SECTIONS.flatMap((section) => ["--section", section]),
    ...(step.choice?.filters ?? []),
    ...ncuOptions,
  ];
  return [
    ...["ncu", "--csv", "--page", "raw", "--print-units", "base", "--log-file", log, "--export", report],
    ...["--clock-control", settings.clockControl, "--cache-control", settings.cacheControl],
    ...["--replay-mode", settings.replayMode, ...unlessTyped("--target-processes", "all")],
    // The raw page does not show the rules' results, which take time for every launch.
    ...(ncuOptions.some((typed) => typed.startsWith("--rule")) ? [] : unlessTyped("--apply-rules", "no")),
    ...(step.kind === "thorough" ? thorough : ["--metrics", TIMING_METRICS, ...withoutCollection(ncuOptions)]),
    ...step.command,
  ];
}
