import { figureBlockers } from "../../compare/timed-series.js";
import type { ProfiledSeries } from "../../diagnose/profile.js";
import type { StepCause, StepSplit, Timeline } from "../../model/timeline.js";
import type { Analysis } from "../../study/analysis.js";
import { idlePercent, mainDevice, stepSeries, usualTimeline } from "../../study/timeline.js";
import { present, rankBy } from "../../support/collections.js";
import { type LeftOut, leftOutOf, partsOf, type StepPart } from "./timeline-view.js";

/** The step of one variant on one workload, from its trace with the median step. */
export interface StepRow extends Omit<StepSplit, "communicationNs">, Pick<Timeline, "untracedNs" | "typical"> {
  variant: string;
  workload: string;
  stepNs: number;
  communicationNs: number | null;
  idlePercent: number;
  cause: StepCause | null;
}

/** Where a candidate's step gained or lost its time. */
export interface StepShift {
  variant: string;
  workload: string;
  beforeNs: number;
  afterNs: number;
  /** Largest change first. */
  parts: { name: StepPart["name"]; ns: number; grew: boolean }[];
  /** The baseline's first cause, if the candidate is without it, with its estimated gain in percent. */
  removed: { cause: StepCause; percent: number } | null;
  /** The estimated ratio of the untraced steps, where the profiler's cost makes it differ from the traced one. */
  untracedRatio: number | null;
}

export interface StepChanges {
  rows: StepRow[];
  shifts: StepShift[];
  leftOut: LeftOut[];
}

const MOST_ROWS = 12;
const MOST_SHIFTS = 3;
/** Of the longer step. */
const LEAST_SHIFT = 0.02;
/** The untraced ratio is shown where it is this factor away from the traced one. */
const LEAST_DISTORTION = 1.1;

function shiftOf(baseline: ProfiledSeries | undefined, candidate: ProfiledSeries): StepShift[] {
  const [before, after] = [baseline && usualTimeline(baseline), usualTimeline(candidate)];
  const [old, now] = [baseline && stepSeries(baseline)[0], stepSeries(candidate)[0]];
  if (!before || !after || !old || !now || figureBlockers({ ...old, baseline: old, candidate: now }).length > 0)
    return [];
  const [beforeNs, afterNs] = [before.steps.meanNs, after.steps.meanNs];
  const earlier = partsOf(mainDevice(before).step);
  const parts = partsOf(mainDevice(after).step)
    .map(({ name, ns }, at) => ({ name, change: ns - (earlier[at]?.ns ?? 0) }))
    .map(({ name, change }) => ({ name, ns: Math.abs(change), grew: change > 0 }))
    .filter(({ ns }) => ns >= LEAST_SHIFT * Math.max(beforeNs, afterNs));
  const [cause] = before.causes;
  const isGone = cause && after.untracedNs !== null && !after.causes.some(({ id }) => id === cause.id);
  const untraced = after.untracedNs && before.untracedNs && after.untracedNs / before.untracedNs;
  const differs = untraced && Math.abs(Math.log((untraced * beforeNs) / afterNs)) > Math.log(LEAST_DISTORTION);
  const { variant, workload } = candidate;
  return [
    {
      variant,
      workload,
      beforeNs,
      afterNs,
      parts: rankBy(parts, ({ ns }) => ns),
      removed: isGone ? { cause, percent: 100 * cause.gain } : null,
      untracedRatio: differs ? untraced : null,
    },
  ];
}

/** Null unless several variants or workloads have traces. */
export function stepChanges({ featured, comparison }: Analysis): StepChanges | null {
  const rows = featured.flatMap((series): StepRow[] => {
    const timeline = usualTimeline(series);
    if (!timeline) return [];
    const { steps, untracedNs, causes, typical } = timeline;
    const { step } = mainDevice(timeline);
    return [
      {
        variant: series.variant,
        workload: series.workload,
        stepNs: steps.meanNs,
        untracedNs,
        typical,
        ...step,
        communicationNs: step.communicationNs || null,
        idlePercent: idlePercent(timeline),
        cause: causes[0] ?? null,
      },
    ];
  });
  if (rows.length < 2) return null;
  const baselines = featured.filter(({ variant }) => variant === comparison?.baseline);
  const shifts = featured
    .filter((series) => !baselines.includes(series))
    .flatMap((series) =>
      shiftOf(
        baselines.find(({ workload }) => workload === series.workload),
        series,
      ),
    );
  const leftOut = rankBy(present(featured.map(leftOutOf)), ({ stall }) => stall?.ns ?? 0).slice(0, MOST_ROWS);
  return { rows: rows.slice(0, MOST_ROWS), shifts: shifts.slice(0, MOST_SHIFTS), leftOut };
}
