import type { CounterChoice } from "./choose-counters.js";
import type { CaptureOrder } from "./order.js";
import { filled } from "./placeholders.js";

export interface Step {
  kind: "build" | "warm-up" | "unprofiled" | "timing" | "counters" | "timeline";
  variant: string;
  workload: string;
  /** Every variant has one turn in a round. */
  round: number;
  /** The number in its file's name. */
  run: number;
  /** The program and its arguments. */
  command: string[];
  /** Which launches a pass for counters takes, if not all. */
  choice?: CounterChoice | undefined;
}

/** A lone pass over every launch needs no timing run, since it is timed too. */
export function needsTimingRuns({ runs, isCompared, allCounters }: CaptureOrder): boolean {
  return runs > 1 || isCompared || !allCounters;
}

/**
 * Variants take turns, in alternating order, so that drift in clocks or temperature falls on all alike. Counters come
 * last, because the times say which are worth having.
 */
export function planRuns(order: CaptureOrder): Step[] {
  const { command: profiled, variants, workloads, runs, warmUps, endToEnd, takesTimeline } = order;
  const turns = (kind: Step["kind"], round: number, command: string[] | null, run = round): Step[] =>
    workloads.flatMap((workload) =>
      (round % 2 === 0 ? variants.toReversed() : variants).flatMap((variant) => {
        const names = { variant: variant.name, workload: workload.name };
        return command ? [{ kind, round, run, ...names, command: filled(command, variant, workload) }] : [];
      }),
    );
  return [
    ...Array.from({ length: warmUps }, () => turns("warm-up", 1, endToEnd ?? profiled)),
    ...Array.from({ length: runs }, (_, at) => [
      ...turns("timing", at + 1, needsTimingRuns(order) ? profiled : null),
      ...turns("unprofiled", at + 1, endToEnd),
    ]),
    turns("counters", runs + 1, profiled, 1),
    turns("timeline", runs + 1, takesTimeline ? profiled : null, 1),
  ].flat();
}

export function isProfiled({ kind }: Step): boolean {
  return kind === "timing" || kind === "counters";
}

/** It explains the times, and so waits for them. */
export function isExplaining({ kind }: Step): boolean {
  return kind === "counters" || kind === "timeline";
}

type Names = Pick<Step, "variant" | "workload">;

export function isSameSeries(a: Names, b: Names): boolean {
  return a.variant === b.variant && a.workload === b.workload;
}

/** What a step does, in a few words. */
export function stepName({ kind, variant, workload, run }: Step): string {
  const what = {
    build: "build",
    "warm-up": "warm-up",
    counters: "counters",
    timeline: "timeline",
    timing: `timing run ${run}`,
    unprofiled: `unprofiled run ${run}`,
  }[kind];
  return [variant, workload, what].filter(Boolean).join(", ");
}
