import type { ProfiledSeries } from "../diagnose/profile.js";
import { majorKernels } from "../diagnose/recommendations.js";
import type { Thresholds } from "../diagnose/thresholds.js";
import type { Notice } from "../model/notice.js";
import type { Conditions, Versions } from "../model/run.js";
import { versionsOf } from "../profile/conditions.js";
import { type Analysis, inputsOf } from "../study/analysis.js";
import { distinctBy, groupBy, present, rankBy } from "../support/collections.js";
import { type Capped, capped } from "./capped.js";
import { type ComparisonView, comparisonView, type ScalingRow, scalingRows } from "./comparison-view.js";
import type { DigestDetails } from "./details.js";
import { type InputsView, inputsView } from "./inputs-view.js";
import { fullNames, type ProfileView, profileView } from "./profile-view.js";
import { type MachineView, machineViews } from "./speeds/hardware-view.js";
import { type SpeedsView, speedsView } from "./speeds/speeds-view.js";
import { type TargetView, targetViews } from "./speeds/target-view.js";
import { sweepViews, type TuningView } from "./sweep/sweep-view.js";
import { type StepChanges, stepChanges } from "./timeline/step-changes.js";
import { type TimelineView, timelineView } from "./timeline/timeline-view.js";
import { type TraceHint, traceHint } from "./timeline/trace-hint.js";

/** Everything a digest's page shows, as plain data. Templates reach it as `@root`. */
export interface Digest extends AnalysisView {
  /** Null for `report` and `compare`, which have no data folder. */
  front: DigestDetails | null;
  /** The address of each chart that exists, by name. */
  charts: Record<string, string>;
}

/** The part of a page that the captures give. */
export interface AnalysisView {
  conditions: Conditions;
  /** From binary reports. A data folder has them in its run.yaml. */
  versions: Versions;
  thresholds: Thresholds;
  inputs: InputsView[];
  /** The same, where there are too many to stand in the open. */
  foldedInputs: Capped<InputsView> | null;
  /** The profile that is diagnosed: in a comparison, the one to work on next. */
  profile: ProfileView | null;
  /** The steps of that profile, if it has a trace. */
  timeline: TimelineView | null;
  stepChanges: StepChanges | null;
  traceHint: TraceHint | null;
  comparison: ComparisonView | null;
  sweeps: Capped<TuningView>;
  benchmarkSweeps: Capped<TuningView>;
  speeds: SpeedsView | null;
  /** Each variant's hardware, where the captures' conditions do not say it all. */
  machines: MachineView[];
  targets: TargetView[];
  /** The sweep is the finding. Where two builds each hold a sweep, their comparison is. */
  leadsWithSweep: boolean;
  /** How many files belong to the settings that `inputs` leaves out. */
  otherFiles: number;
  scaling: ScalingRow[];
  notices: { variant: string; workload: string; notice: Notice }[];
  moreNotices: number;
  /** Some notice bears on the figures themselves. */
  needsCare: boolean;
  /** Kernels built with `-G`, whose figures say nothing about the real code. */
  debugBuilds: { label: string; variant: string }[];
  names: { short: string; full: string }[];
  /** Shown names that nothing was cut from. */
  completeNames: string[];
}

const MOST_NOTICES_OF_A_KIND = 5;
const MOST_OPEN_INPUTS = 2;
const MOST_INPUTS = 40;

/** The best candidate, or the baseline if none is worth keeping, on the last of its best-measured workloads. */
export function focusOf({ featured: series, comparison }: Analysis): ProfiledSeries | undefined {
  const best = comparison?.candidates[0];
  const variant = best && (["slower", "incorrect"].includes(best.verdict) ? comparison.baseline : best.variant);
  const own = series
    .filter((set) => set.runs.length > 0 && (variant === undefined || set.variant === variant))
    .reverse();
  return rankBy(own, ({ profile }) => -(profile.kernels[0]?.unchecked.length ?? 0))[0];
}

function noticesOf({ series, comparison }: Analysis): AnalysisView["notices"] {
  const all = series.flatMap(({ variant, workload, profile }) =>
    profile.notices.map((notice) => ({ variant, workload, notice })),
  );
  // A comparison gives these two as its reasons for no verdict.
  const kept = all.filter(({ notice }) => !comparison || (notice.id !== "same-run" && notice.id !== "partial-capture"));
  return [...groupBy(kept, ({ notice }) => JSON.stringify(notice)).values()].map((same) =>
    same.length > 1 ? { ...same[0], variant: "", workload: "" } : same[0],
  );
}

/** A comparison of settings alone would repeat what the sweep says of its baseline. */
function withoutRepeats(analysis: Analysis): Analysis {
  const { comparison, sweeps } = analysis;
  const settings = new Set(
    sweeps.filter(({ baseline }) => baseline).flatMap(({ points }) => points.map(({ variant }) => variant)),
  );
  const isRepeat = settings.size > 0 && comparison?.candidates.every(({ variant }) => settings.has(variant));
  return isRepeat ? { ...analysis, comparison: null } : analysis;
}

export function analysisView(whole: Analysis): AnalysisView {
  const analysis = withoutRepeats(whole);
  const { featured: series, conditions, thresholds } = analysis;
  const unlisted = analysis.series.filter(
    (set) => !series.some(({ variant, workload }) => variant === set.variant && workload === set.workload),
  );
  const focus = focusOf(analysis);
  const profile = focus ? profileView(focus, analysis) : null;
  const comparison = analysis.comparison && comparisonView(analysis.comparison);
  const compared = new Set(
    comparison?.detailed.flatMap(({ rows }) => rows.flatMap(({ keys }) => [...keys.baseline, ...keys.candidate])),
  );
  const named = [
    ...(profile?.shown ?? []),
    ...(profile?.discussed ?? []),
    ...analysis.series.flatMap(({ profile }) => profile.kernels.filter(({ key }) => compared.has(key))),
  ];
  const names = fullNames(named);
  const inputs = series.filter(({ runs }) => runs.length > 0).map(inputsView);
  const allNotices = noticesOf(analysis);
  const notices = [...groupBy(allNotices, ({ notice }) => notice.id)].flatMap(([id, same]) =>
    id === "profiler" ? same : same.slice(0, MOST_NOTICES_OF_A_KIND),
  );
  return {
    conditions,
    versions: versionsOf(series),
    thresholds,
    inputs,
    foldedInputs:
      inputs.length > MOST_OPEN_INPUTS || analysis.series.length > series.length ? capped(inputs, MOST_INPUTS) : null,
    profile,
    timeline: focus && profile ? timelineView(focus, profile, !comparison && analysis.sweeps.length === 0) : null,
    stepChanges: stepChanges(analysis),
    traceHint: focus ? traceHint(focus) : null,
    comparison,
    ...sweepViews(analysis),
    speeds: speedsView(analysis),
    machines: machineViews(analysis),
    targets: targetViews(analysis.targets),
    leadsWithSweep: analysis.sweeps.some(({ source }) => source === "variants" || (source === "ranges" && !comparison)),
    otherFiles: unlisted.flatMap(inputsOf).length,
    scaling: scalingRows(
      series.filter(
        ({ variant }) => !comparison || variant === comparison.baseline || variant === comparison.best?.variant,
      ),
    ),
    notices,
    needsCare: notices.some(({ notice }) =>
      notice.id === "profiler" ? notice.level === "error" : notice.id !== "mixed-work",
    ),
    moreNotices: allNotices.length - notices.length,
    debugBuilds: distinctBy(
      series.flatMap(({ variant, profile }) =>
        majorKernels(profile.kernels, thresholds)
          .filter(({ causes }) => causes[0]?.id === "debug-build")
          .map(({ label }) => ({ label, variant })),
      ),
      ({ label, variant }) => `${variant}\n${label}`,
    ),
    names: present(names.map(({ short, full }) => (full === null ? null : { short, full }))),
    completeNames: names.filter(({ full }) => full === null).map(({ short }) => short),
  };
}
