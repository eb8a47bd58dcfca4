import type { Run } from "../model/run.js";
import type { RunSpec } from "../project/run-schema.js";
import { today } from "./folder/data-folder.js";
import type { PrintedFigure } from "./printed-figures.js";
import { doesSameWork } from "./same-work.js";
import { type CaptureRequest, fileFor, type Placeholder, type Step } from "./steps.js";

export const RESULTS_FILE = "end-to-end.csv";
export const WALL_TIME = "wall time";

export interface CaptureOrder extends CaptureRequest {
  title: string;
  number: string | undefined;
  figures: PrintedFigure[];
  tolerance: { absolute?: number; relative?: number };
  pairs: RunSpec["pairs"];
  reproducer: string;
}

export interface Finished {
  step: Step;
  /** Null for a step without the profiler. */
  run: Run | null;
}

export interface Machine {
  ncu: string;
  driver: string | undefined;
  cuda: string | undefined;
  commit: string | undefined;
  dirty: boolean | undefined;
}

function results({ figures, tolerance, pairs }: CaptureOrder, measured: boolean): Partial<RunSpec> {
  const speeds = figures.flatMap(({ name, role }) => (role === "score" ? [] : [{ name, better: role }]));
  const scores = figures.filter(({ role }) => role === "score").map(({ name }) => ({ name, ...tolerance }));
  if (!measured) return { pairs };
  // Wall time includes CUDA's start-up, so the program's own figure is better where it has one.
  const endToEnd = speeds.length > 0 ? speeds : [{ name: WALL_TIME, unit: "s", better: "lower" as const }];
  return { pairs, results: RESULTS_FILE, endToEnd, correctness: scores.length > 0 ? scores : undefined };
}

/** The run.yaml of the whole comparison, naming only the kinds of file that the finished steps have written. */
export function describeCapture(
  order: CaptureOrder,
  finished: Finished[],
  { ncu, driver, cuda, commit, dirty }: Machine,
): RunSpec {
  const runs = finished.flatMap(({ run }) => run ?? []);
  const namesOf = (named: Placeholder[]): string[] => named.map(({ name }) => name).filter(Boolean);
  const [variants, workloads] = [namesOf(order.variants), namesOf(order.workloads)];
  const has = (kind: Step["kind"]): boolean => finished.some(({ step }) => step.kind === kind);
  const pattern = (kind: Step["kind"]): string =>
    fileFor({
      kind,
      variant: variants[0] ? "{variant}" : "",
      workload: workloads[0] ? "{workload}" : "",
      run: "[0-9]*",
    });
  const { gpu, cc, sms } = runs.at(-1)?.conditions ?? {};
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
    reproducer: order.reproducer,
    variants: variants.length > 0 ? Object.fromEntries(variants.map((name) => [name, {}])) : undefined,
    baseline: variants.length > 1 ? variants[0] : undefined,
    workloads: workloads.length > 0 ? workloads : undefined,
    sameWork: doesSameWork(order) || undefined,
    captures: [pattern(has("timing") ? "timing" : "thorough")],
    counters: has("timing") && has("thorough") ? [pattern("thorough")] : undefined,
    ...(variants.length > 1 && results(order, has("unprofiled"))),
  };
}
