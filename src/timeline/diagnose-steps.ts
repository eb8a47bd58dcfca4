import type { Timeline } from "../model/timeline.js";
import type { DetailedTrace, Work } from "../model/trace.js";
import { countBefore } from "../model/trace-rows.js";
import { type Beat, edited, gpuBeats, isGpu, totalNs } from "./beat.js";
import type { Device } from "./device.js";
import { findCauses } from "./find-causes.js";
import { replay } from "./replay.js";
import { sitesOf } from "./sites.js";
import type { StepMarks } from "./step-marks.js";

/** How much shorter the kernels are made, to see how much of that the step keeps. */
const TRIAL_SAVING = 0.25;

function kernelEffect(beats: Beat[], device: Device): number {
  const kernels = gpuBeats(beats, device, "kernels");
  const faster = edited(beats, kernels, (beat) => ({ ...beat, ns: beat.ns * (1 - TRIAL_SAVING) }));
  return Math.min((replay(beats) - replay(faster)) / (TRIAL_SAVING * totalNs(kernels) || 1), 1);
}

type Diagnosis = Pick<Timeline, "untracedNs" | "causes" | "kernelEffect">;

export const UNDIAGNOSED: Diagnosis = { untracedNs: null, causes: [], kernelEffect: { now: 1, afterwards: 1 } };

export function diagnose(
  trace: DetailedTrace,
  device: Device,
  beats: Beat[],
  steps: number,
  meanNs: number,
  marks: StepMarks,
): Diagnosis {
  const traced = beats.map((beat) => ({ ...beat, ns: beat.tracedNs }));
  // As a ratio of two replays, so that what the replay gets wrong cancels out. The GPU's own work stays.
  const scaled = (meanNs * replay(beats)) / (replay(traced) || 1);
  const untracedNs = Math.round(Math.max(scaled, Math.min(totalNs(beats.filter(isGpu)) / steps, meanNs)));
  const stepOf = ({ call, start }: Work): number =>
    countBefore(marks.times.length, (at) => (marks.times[at] ?? 0) <= (call?.start ?? start));
  const found = findCauses(
    {
      trace,
      device,
      beats,
      steps,
      stepOf,
      sitesOf: (blamed, weight) => sitesOf(trace, marks.fillsStep ? marks.range : null, blamed, weight),
    },
    untracedNs,
  );
  const effects = { now: kernelEffect(beats, device), afterwards: kernelEffect(found.beats, device) };
  return { untracedNs, causes: found.causes, kernelEffect: effects };
}
