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
const TIMING_METRICS = [METRICS.duration, METRICS.cycles, METRICS.registers].map(({ names }) => names[0]).join(",");

/** Where ncu prints the raw page, and where the thorough pass saves the report that holds the source page. */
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

export function commandFor(step: Step, { settings, ncuOptions }: CaptureOrder, { log, report }: Outputs): string[] {
  if (!isProfiled(step)) return step.command;
  // ncu refuses an option that is given twice.
  const unlessTyped = (option: string, value: string): string[] =>
    ncuOptions.some((typed) => typed.split("=")[0] === option) ? [] : [option, value];
  const thorough = [
    ...["--export", report, ...unlessTyped("--import-source", "yes")],
    ...SECTIONS.flatMap((section) => ["--section", section]),
    ...ncuOptions,
  ];
  return [
    ...["ncu", "--csv", "--page", "raw", "--print-units", "base", "--log-file", log],
    ...["--clock-control", settings.clockControl, "--cache-control", settings.cacheControl],
    ...["--replay-mode", settings.replayMode, ...unlessTyped("--target-processes", "all")],
    ...(step.kind === "thorough" ? thorough : ["--metrics", TIMING_METRICS, ...withoutCollection(ncuOptions)]),
    ...step.command,
  ];
}
