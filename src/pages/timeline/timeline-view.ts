import type { ProfiledSeries } from "../../diagnose/profile.js";
import { kernelLabels } from "../../identity/kernel-labels.js";
import type { DeviceTime, Site, StepCause, StepSplit, Timeline } from "../../model/timeline.js";
import { type StepRecommendation, stepRecommendations } from "../../study/step-recommendations.js";
import { hasStartUp, idlePercent, mainDevice, timelinesOf, usualTimeline } from "../../study/timeline.js";
import { distinctBy, present, sum } from "../../support/collections.js";
import { type Capped, capped } from "../capped.js";
import { textPicture } from "../charts/step-text.js";
import type { ProfileView } from "../profile-view.js";
import { type CounterCommand, counterCommand } from "./counter-command.js";

export interface StepPart {
  name: "kernels" | "communication" | "copies" | "idle";
  ns: number;
  percent: number;
}

export interface DeviceRow extends DeviceTime {
  /** Set where the traces of several ranks were given. */
  rank: number | null;
  stepNs: number;
  idlePercent: number;
  /** Null where there is none, so that the column can go. */
  communicationNs: number | null;
}

export interface Change extends Pick<StepRecommendation, "cause" | "savedNs"> {
  kernels: ProfileView["recommendations"][number] | null;
  /** Of a step. */
  percent: number | null;
  /** Its gain takes the causes above it to be gone. */
  isLater: boolean;
}

/** What the figures of a step do not hold. A time is null where it is too short to mention. */
export interface LeftOut {
  variant: string;
  workload: string;
  startUpNs: number | null;
  afterNs: number | null;
  incomplete: number;
  /** Of whichever run has one. */
  stall: { ns: number; sites: Site[] } | null;
}

export interface TimelineView extends Omit<Timeline, "devices" | "kernelTimes" | "examined" | "withStall"> {
  variant: string;
  workload: string;
  runs: number;
  hasSteps: boolean;
  /** Set where the traces of several ranks were given. */
  leadingRank: number | null;
  hasOtherGpus: boolean;
  /** The whole trace, from the GPU's first work to its last. */
  spanNs: number;
  /** Those worth a mention. */
  parts: StepPart[];
  idlePercent: number;
  devices: Capped<DeviceRow>;
  /** What to say where there is no cause. */
  state: "lost" | "no-calls" | "busy" | "profiler" | "link" | "other-gpus" | "queued" | "unexplained";
  /** The profiler's cost is a real part of the traced step. */
  isSlowed: boolean;
  /** The percent of a saving in kernel time that would shorten the step now; null where most of it would. */
  weakKernelEffect: number | null;
  changes: Change[];
  /** Some cause stands before one with a larger gain. */
  hasOpener: boolean;
  /** How many causes the summary explains. */
  shownCauses: number;
  leftOut: LeftOut | null;
  /** Some steps are so much longer than others that the mean is like none of them. */
  isUneven: boolean;
  /** The whole trace, where the measured steps are the smaller part of it. */
  whole: { ns: number; busyPercent: number } | null;
  /** For a page without charts. */
  picture: string;
  counters: CounterCommand | null;
}

const MOST_DEVICES = 16;
const MOST_CHANGES = 8;
/** In percent of a step. */
const [LEAST_PART, MOST_IDLE_WHEN_BUSY, LINK_BOUND] = [0.5, 12, 25];
/** A trace this many times as long as its measured steps is mostly something else. */
const MOSTLY_ELSE = 3;
/** The longest step over the shortest. */
const UNEVEN = 2;
/** A traced step over an untraced one. */
const SLOWED = 1.1;
/** The share of a saving in kernel time that shortens the step. */
const WEAK_EFFECT = 0.5;

export function partsOf({ kernelsNs, communicationNs, copiesNs, idleNs }: StepSplit): StepPart[] {
  const parts = { kernels: kernelsNs, communication: communicationNs, copies: copiesNs, idle: idleNs };
  const whole = sum(Object.values(parts)) || 1;
  return Object.entries(parts).map(([name, ns]) => ({
    name: name as StepPart["name"],
    ns,
    percent: (100 * ns) / whole,
  }));
}

function deviceRows(timelines: Timeline[]): DeviceRow[] {
  return timelines.flatMap(({ devices, rank }) =>
    devices.map((device) => {
      const parts = partsOf(device.step);
      return {
        ...device,
        rank: timelines.length > 1 ? rank : null,
        stepNs: sum(parts.map(({ ns }) => ns)),
        idlePercent: parts.at(-1)?.percent ?? 0,
        communicationNs: device.step.communicationNs || null,
      };
    }),
  );
}

function stateOf(timeline: Timeline): TimelineView["state"] {
  const { untracedNs, steps, idle } = timeline;
  const { idleNs, copiesNs } = mainDevice(timeline).step;
  if (idlePercent(timeline) <= MOST_IDLE_WHEN_BUSY) return 100 * copiesNs > LINK_BOUND * steps.meanNs ? "link" : "busy";
  if (untracedNs === null && steps.incomplete >= steps.count) return "lost";
  if (untracedNs === null) return "no-calls";
  const isProfiler = 100 * (idleNs - (steps.meanNs - untracedNs)) <= MOST_IDLE_WHEN_BUSY * untracedNs;
  if (2 * idle.otherGpusNs > idleNs && !isProfiler) return "other-gpus";
  if (2 * idle.queuedNs > idleNs) return "queued";
  return isProfiler ? "profiler" : "unexplained";
}

export function leftOutOf(series: ProfiledSeries): LeftOut | null {
  const timeline = usualTimeline(series);
  if (!timeline || timeline.steps.marker === "none") return null;
  const { steps, untracedNs } = timeline;
  const stalled = timelinesOf(series).find(({ withStall }) => withStall);
  const added = stalled?.withStall?.causes.find(({ id }) => !stalled.causes.some((cause) => cause.id === id));
  const parts = {
    startUpNs: hasStartUp(timeline) ? steps.startUpNs : null,
    // The end of a loop's last turn is often unknown, and one more like the others changes nothing.
    afterNs: steps.afterNs > steps.longestNs + steps.meanNs / 2 ? steps.afterNs : null,
    incomplete: untracedNs === null ? 0 : steps.incomplete,
    stall: stalled ? { ns: stalled.steps.loneSlowNs ?? 0, sites: added?.sites ?? [] } : null,
  };
  return Object.values(parts).some(Boolean) ? { variant: series.variant, workload: series.workload, ...parts } : null;
}

/** Counts are means over steps, and a kernel goes by its label. */
function shownCause(cause: StepCause): StepCause {
  const count = cause.count >= 0.85 ? Math.round(cause.count) : Number(cause.count.toPrecision(1));
  if (!("kernel" in cause && cause.kernel)) return { ...cause, count };
  return { ...cause, count, kernel: kernelLabels([cause.kernel]).get(cause.kernel)?.label ?? null };
}

export function timelineView(series: ProfiledSeries, profile: ProfileView, leadsPage: boolean): TimelineView | null {
  const timeline = usualTimeline(series);
  if (!timeline) return null;
  const { devices: _devices, kernelTimes: _times, examined: _examined, withStall: _stall, ...shown } = timeline;
  const { steps, untracedNs, kernelEffect } = timeline;
  const { busyNs, spanNs } = mainDevice(timeline);
  const ranks = distinctBy(
    [timeline, ...present((series.traces ?? []).map((run) => run.timeline))],
    ({ rank }) => rank ?? 0,
  ).sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  const all = stepRecommendations(timeline, series.profile);
  const changes = all.flatMap(({ cause, kernels: advice, gain, savedNs }, at): Change[] => {
    const kernels = advice && (profile.recommendations[series.profile.recommendations.indexOf(advice)] ?? null);
    const isLater = cause !== null && all.slice(0, at).some((earlier) => earlier.cause);
    const percent = gain === null ? null : 100 * gain;
    return cause || kernels ? [{ cause: cause && shownCause(cause), kernels, percent, savedNs, isLater }] : [];
  });
  return {
    ...shown,
    causes: shown.causes.map(shownCause),
    variant: series.variant,
    workload: series.workload,
    runs: timelinesOf(series).length,
    hasSteps: steps.marker !== "none",
    leadingRank: ranks.length > 1 ? timeline.rank : null,
    hasOtherGpus: timeline.devices.length > 1,
    spanNs,
    parts: partsOf(mainDevice(timeline).step).filter(({ name, percent }) => name === "idle" || percent >= LEAST_PART),
    idlePercent: idlePercent(timeline),
    devices: capped(deviceRows(ranks), MOST_DEVICES),
    state: stateOf(timeline),
    isSlowed: untracedNs !== null && steps.meanNs > SLOWED * untracedNs,
    weakKernelEffect: kernelEffect.now < WEAK_EFFECT ? 100 * Math.max(kernelEffect.now, 0) : null,
    changes: changes.slice(0, MOST_CHANGES),
    hasOpener: shown.causes.some(({ gain }, at) => gain > (shown.causes[at - 1]?.gain ?? 1)),
    shownCauses: leadsPage ? 1 : 0,
    leftOut: leftOutOf(series),
    isUneven: steps.longestNs > UNEVEN * steps.shortestNs,
    whole:
      spanNs > MOSTLY_ELSE * steps.count * steps.meanNs ? { ns: spanNs, busyPercent: (100 * busyNs) / spanNs } : null,
    picture: textPicture(timeline.typical),
    counters: counterCommand(series, timeline),
  };
}
