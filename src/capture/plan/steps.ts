import type { CaptureOrder } from "./order.js";
import { filled } from "./placeholders.js";

export interface Step {
  kind: "build" | "warm-up" | "unprofiled" | "timing" | "thorough";
  variant: string;
  workload: string;
  run: number;
  /** The program and its arguments. */
  command: string[];
}

/** A lone profile needs no timing run: the pass for counters is timed too. */
export function isTimedApart({ runs, isCompared }: CaptureOrder): boolean {
  return runs > 1 || isCompared;
}

/** Variants take turns, in alternating order, so that drift in clocks or temperature falls on all alike. */
export function planRuns(order: CaptureOrder): Step[] {
  const { command: profiled, variants, workloads, runs, endToEnd } = order;
  const round = (kind: Step["kind"], run: number, command: string[] | null): Step[] =>
    workloads.flatMap((workload) =>
      (run % 2 === 0 ? variants.toReversed() : variants).flatMap((variant) =>
        command
          ? [{ kind, run, variant: variant.name, workload: workload.name, command: filled(command, variant, workload) }]
          : [],
      ),
    );
  const timed = isTimedApart(order) ? profiled : null;
  const [first = [], ...later] = Array.from({ length: runs }, (_, at) => [
    ...round("unprofiled", at + 1, endToEnd),
    ...round("timing", at + 1, timed),
  ]);
  // One cheap round goes first, so that a mistake shows before the slow pass.
  return [
    ...round("warm-up", 1, endToEnd).slice(0, variants.length),
    ...first,
    ...round("thorough", 1, profiled),
    ...later.flat(),
  ];
}

export function isProfiled({ kind }: Step): boolean {
  return kind === "timing" || kind === "thorough";
}

/** What a step does, in a few words. */
export function stepName({ kind, variant, workload, run }: Step): string {
  const what = {
    build: "build",
    "warm-up": "warm-up",
    thorough: "all counters",
    timing: `timing run ${run}`,
    unprofiled: `unprofiled run ${run}`,
  }[kind];
  return [variant, workload, what].filter(Boolean).join(", ");
}
