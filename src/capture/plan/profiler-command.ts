import { METRICS } from "../../gpu/metrics.js";
import { distinct, present } from "../../support/collections.js";
import type { CaptureOrder } from "./order.js";
import { isProfiled, type Step } from "./steps.js";

/** Each takes a value, which is the next word unless the pattern's group finds it in the same one. */
const COLLECTS = /^--(?:set|section|metrics)(=.*)?$/s;
const NAMES_KERNELS = /^(?:--kernel-name(?:-b\w*)?(?==|$)|-f*k)(.+)?$/s;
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

function without(unwanted: RegExp, options: string[]): string[] {
  const awaitsValue = (option = ""): boolean => unwanted.test(option) && unwanted.exec(option)?.[1] === undefined;
  return options.filter((option, at) => !unwanted.test(option) && !awaitsValue(options[at - 1]));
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
  const filters = step.choice?.filters ?? [];
  const counters = [
    ...unlessTyped("--import-source", "yes"),
    ...SECTIONS.flatMap((section) => ["--section", section]),
    ...filters,
    // The plan's names are some of those that the user's filter let through.
    ...(filters.includes("--kernel-name-base") ? without(NAMES_KERNELS, ncuOptions) : ncuOptions),
  ];
  return [
    ...["ncu", "--csv", "--page", "raw", "--print-units", "base", "--log-file", log, "--export", report],
    ...["--clock-control", settings.clockControl, "--cache-control", settings.cacheControl],
    ...["--replay-mode", settings.replayMode, ...unlessTyped("--target-processes", "all")],
    // The raw page does not show the rules' results, which take time for every launch.
    ...(ncuOptions.some((typed) => typed.startsWith("--rule")) ? [] : unlessTyped("--apply-rules", "no")),
    ...(step.kind === "counters" ? counters : ["--metrics", TIMING_METRICS, ...without(COLLECTS, ncuOptions)]),
    ...step.command,
  ];
}
