import type { RunSpec } from "../../project/run-schema.js";
import { distinct } from "../../support/collections.js";
import type { Journal } from "../journal.js";
import type { Machine } from "../machine.js";
import { type CaptureOrder, isSweep } from "../plan/order.js";
import { doesSameWork } from "../plan/same-work.js";
import type { Step } from "../plan/steps.js";
import { today } from "./data-folder.js";
import { type FileKind, patternFor } from "./file-names.js";
import { RESULTS_FILE, WALL_TIME } from "./results-csv.js";

export function describeResults(
  { figures, tolerance }: CaptureOrder,
  { units }: Journal,
): Pick<RunSpec, "results" | "endToEnd" | "correctness"> {
  const speeds = figures.flatMap(({ name, role }) =>
    role === "score" ? [] : [{ name, unit: units.get(name), better: role }],
  );
  const scores = figures.filter(({ role }) => role === "score").map(({ name }) => ({ name, ...tolerance }));
  // Wall time includes CUDA's start-up, so the program's own figure is better where it has one.
  const endToEnd = speeds.length > 0 ? speeds : [{ name: WALL_TIME, unit: "s", better: "lower" as const }];
  return { results: RESULTS_FILE, endToEnd, correctness: scores.length > 0 ? scores : undefined };
}

export function sourcesIn({ sources }: Journal): string[] {
  return distinct(sources.flatMap(({ page }) => page.sources));
}

export const FAILED = "Failed to ";

/** Whether a variant's description records a failure that covers this workload. */
export function failedOn(description: string, workload: string): boolean {
  return ["build", "run", `run on ${workload}`].some((what) => description.startsWith(`${FAILED}${what}:`));
}

/** How a variant's description records that its setting failed. */
export function failureOf(variant: string, { failures }: Journal): string | undefined {
  const [failure, second] = failures.filter((other) => other.variant === variant);
  const { kind, workload } = failure?.step ?? {};
  const what = kind === "build" ? "build" : workload && !second ? `run on ${workload}` : "run";
  return failure && `${FAILED}${what}: ${failure.reason}`;
}

/** The run.yaml of the whole comparison, naming only the kinds of file that the finished steps have written. */
export function describeCapture(
  order: CaptureOrder,
  journal: Journal,
  { ncu, driver, cuda, commit, dirty }: Machine,
): RunSpec {
  const { profiled, unprofiled } = journal;
  const variants = order.variants.filter(({ name }) => name);
  const workloads = order.workloads.map(({ name }) => name).filter(Boolean);
  const names = { variant: variants[0]?.name ?? "", workload: workloads[0] ?? "" };
  const numbered = (kind: FileKind, steps: Step[]): string[] =>
    distinct(steps.map(({ run }) => patternFor(kind, names, run)));
  const [timed, counted] = (["timing", "counters"] as const).map((kind) =>
    profiled.map(({ step }) => step).filter((step) => step.kind === kind),
  );
  const patterns = [
    ...(timed?.length ? [patternFor("timing", names)] : []),
    ...numbered("counters", counted ?? []),
    ...numbered(
      "source",
      journal.sources.map(({ step }) => step),
    ),
    ...numbered("timeline", journal.timelines),
  ];
  const sources = sourcesIn(journal);
  const { gpu, cc, sms } = profiled.at(-1)?.run.conditions ?? {};
  return {
    title: order.title,
    date: today(),
    commit,
    dirty,
    hardware: {
      gpu: gpu ?? undefined,
      cc: cc?.includes(" ") ? undefined : (cc ?? undefined),
      sms: Number(sms) || undefined,
      driver,
      cuda,
    },
    profiler: { version: ncu, ...(order.settings as RunSpec["profiler"]) },
    sources: sources.length > 0 ? sources : undefined,
    reproducer: order.reproducer,
    programs: journal.programs,
    variants:
      variants.length > 0
        ? Object.fromEntries(
            variants.map(({ name, parameters }) => [name, { parameters, description: failureOf(name, journal) }]),
          )
        : undefined,
    baseline: variants.length > 1 && !isSweep(order) ? variants[0]?.name : undefined,
    workloads: workloads.length > 0 ? workloads : undefined,
    sameWork: doesSameWork(order) || undefined,
    captures: patterns.slice(0, 1),
    counters: patterns.length > 1 ? patterns.slice(1) : undefined,
    pairs: order.isCompared ? order.pairs : undefined,
    ...(unprofiled.length > 0 && describeResults(order, journal)),
  };
}
