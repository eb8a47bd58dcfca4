import { split } from "shlex";
import { METRICS } from "../gpu/metrics.js";
import { distinct, present } from "../support/collections.js";
import { InputError } from "../support/errors.js";

export interface Placeholder {
  name: string;
  /** What `{variant}` or `{workload}` stands for. */
  value: string;
}

export interface CaptureRequest {
  command: string[];
  /** One unnamed entry where there is only one. The first variant is the baseline. */
  variants: Placeholder[];
  workloads: Placeholder[];
  runs: number;
  settings: { clockControl: string; cacheControl: string; replayMode: string };
  ncuOptions: string[];
  /** The command for unprofiled runs, if there are any. */
  endToEnd: string[] | null;
}

export interface Step {
  kind: "warm-up" | "unprofiled" | "timing" | "thorough";
  variant: string;
  workload: string;
  run: number;
  /** The program and its arguments. */
  command: string[];
}

const OURS = /^(?:--(?:csv|page|log-file|export|import|print-summary|print-units|quiet|mode)(?:=|$)|-[oi])/;
const COLLECTS = /^--(?:set|section|metrics)(?:=|$)/;
/** What the rules read, and the rest of the stall reasons, instruction mix and memory tables: a GPU is not always at hand again. */
const SECTIONS = distinct([
  ...present(Object.values(METRICS).map(({ section }) => section)),
  ...["SchedulerStats", "WarpStateStats", "InstructionStats", "ComputeWorkloadAnalysis"],
  ...["MemoryWorkloadAnalysis_Chart", "MemoryWorkloadAnalysis_Tables"],
]);
const TIMING_METRICS = [METRICS.duration, METRICS.cycles, METRICS.registers].map(({ names }) => names[0]).join(",");

export function words(text: string): string[] {
  try {
    return split(text);
  } catch (error) {
    throw new InputError(`cannot split ${JSON.stringify(text)} into arguments: ${(error as Error).message}`);
  }
}

/** `name=value`, or a name that stands for itself. Names become part of file names. */
export function readPlaceholders(typed: string[], option: string): Placeholder[] {
  const named = typed.map((text) => {
    const [, name, value] = /^([A-Za-z0-9][\w.+-]*)(?:=(.*))?$/s.exec(text) ?? [];
    if (name === undefined)
      throw new InputError(
        `${option} ${text}: give a name of letters, digits, . _ + and -, as in ${option} 'name=${text}'`,
      );
    return { name, value: value ?? name };
  });
  if (distinct(named.map(({ name }) => name.toLowerCase())).length < named.length)
    throw new InputError(`${option} gives one name twice`);
  return named.length > 0 ? named : [{ name: "", value: "" }];
}

/** A placeholder that is a whole argument may stand for several. No shell is involved. */
function filled(command: string[], variant: Placeholder, workload: Placeholder): string[] {
  const values = new Map([
    ["{variant}", variant.value],
    ["{workload}", workload.value],
  ]);
  return command.flatMap((argument) =>
    values.has(argument)
      ? words(values.get(argument) ?? "")
      : [argument.replace(/\{(?:variant|workload)\}/g, (key) => values.get(key) ?? key)],
  );
}

function requireSound({ command, endToEnd, variants, workloads, ncuOptions }: CaptureRequest): void {
  if (filled(command, variants[0] as Placeholder, workloads[0] as Placeholder).length === 0)
    throw new InputError("name the program after --, as in: ncu-digest capture -- ./app");
  for (const [key, given] of [
    ["variant", variants],
    ["workload", workloads],
  ] as const) {
    const uses = present([command, endToEnd]).map((argv) => argv.some((argument) => argument.includes(`{${key}}`)));
    if (given.length > 1 && uses.includes(false))
      throw new InputError(`every ${key} would run the same command. Put {${key}} where they differ.`);
    if (given[0]?.name === "" && uses.includes(true))
      throw new InputError(`the command has {${key}}, but no --${key} is given`);
  }
  const stems = variants.flatMap((variant) => workloads.map(({ name }) => `${variant.name}-${name}`.toLowerCase()));
  const shared = stems.find((stem, at) => stems.indexOf(stem) < at);
  if (shared) throw new InputError(`two variants would write files called ${shared}. Rename a variant or a workload.`);
  const clash = ncuOptions.find((option) => OURS.test(option));
  if (clash) throw new InputError(`${clash} cannot be passed to ncu, because capture chooses where and how ncu prints`);
  if (ncuOptions[0]?.startsWith("-") === false)
    throw new InputError(`put -- before the program, as in: ncu-digest capture -- ${ncuOptions.join(" ")}`);
}

/** Variants take turns, in alternating order, so that drift in clocks or temperature falls on all alike. */
export function planSteps(request: CaptureRequest): Step[] {
  requireSound(request);
  const { variants, workloads, runs, endToEnd } = request;
  const round = (kind: Step["kind"], run: number, command: string[] | null): Step[] =>
    workloads.flatMap((workload) =>
      (run % 2 === 0 ? variants.toReversed() : variants).flatMap((variant) =>
        command
          ? [{ kind, run, variant: variant.name, workload: workload.name, command: filled(command, variant, workload) }]
          : [],
      ),
    );
  const timed = runs > 1 || variants.length > 1 ? request.command : null;
  const [first = [], ...later] = Array.from({ length: runs }, (_, at) => [
    ...round("unprofiled", at + 1, endToEnd),
    ...round("timing", at + 1, timed),
  ]);
  // One cheap round goes first, so that a mistake shows before the slow pass.
  return [
    ...round("warm-up", 1, endToEnd).slice(0, variants.length),
    ...first,
    ...round("thorough", 1, request.command),
    ...later.flat(),
  ];
}

/** The user's own --set, --section and --metrics belong to the thorough pass alone. */
function withoutCollection(options: string[]): string[] {
  return options.filter(
    (option, at) => !COLLECTS.test(option) && !/^--(?:set|section|metrics)$/.test(options[at - 1] ?? ""),
  );
}

export function commandFor(step: Step, { settings, ncuOptions }: CaptureRequest, logFile: string): string[] {
  if (step.kind === "warm-up" || step.kind === "unprofiled") return step.command;
  const sections = SECTIONS.flatMap((section) => ["--section", section]);
  return [
    ...["ncu", "--csv", "--page", "raw", "--print-units", "base", "--log-file", logFile],
    ...[
      "--clock-control",
      settings.clockControl,
      "--cache-control",
      settings.cacheControl,
      "--replay-mode",
      settings.replayMode,
    ],
    ...(step.kind === "thorough"
      ? [...sections, ...ncuOptions]
      : ["--metrics", TIMING_METRICS, ...withoutCollection(ncuOptions)]),
    ...step.command,
  ];
}

export function fileFor({
  kind,
  variant,
  workload,
  run,
}: Pick<Step, "kind" | "variant" | "workload"> & { run: number | string }): string {
  return [variant, workload, kind === "thorough" ? "full.csv.gz" : `run${run}.csv`].filter(Boolean).join("-");
}
