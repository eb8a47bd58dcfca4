import type { Site, StepEvidence } from "../model/timeline.js";
import type { Trace, Work } from "../model/trace.js";
import { distinct, groupBy, rankBy, sum } from "../support/collections.js";
import type { Beat, HostBeat } from "./beat.js";
import type { Device } from "./device.js";

/** What a cause is given. The beats already lack the causes found before it. */
export interface Scene {
  trace: Trace;
  device: Device;
  beats: Beat[];
  /** How many steps the beats hold. */
  steps: number;
  /** The number of the step that queued this work. */
  stepOf(work: Work): number;
  /** The share of a step that would go if the beats were these. */
  gainOf(beats: Beat[]): number;
  sitesOf(beats: HostBeat[], weight?: (beat: HostBeat) => number): Site[];
}

export interface Remedy {
  /** The beats once the change is made. */
  beats: Beat[];
  /** Asked for only if the gain is worth reporting. With `isBound`, no real change removes all that the beats do. */
  evidence(): StepEvidence & { isBound?: boolean };
}

/** Null where the cause is absent. */
export type Cause = (scene: Scene) => Remedy | null;

/** A smaller share of a step is within the error of the profiler's estimated cost. */
export const LEAST_GAIN = 0.07;

/** The calls of these beats, each once, though a call may have several beats. */
export const callCount = (beats: HostBeat[]): number => distinct(beats.flatMap(({ call }) => call ?? [])).length;

/** The names that take the most time, longest first. */
export function costliestNames<T>(
  items: T[],
  nameOf: (item: T) => string | undefined,
  ns: (item: T) => number,
): string[] {
  const groups = rankBy([...groupBy(items, nameOf)], ([, same]) => sum(same.map(ns)));
  return groups.flatMap(([name]) => name || []).slice(0, 3);
}
