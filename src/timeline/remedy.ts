import type { Site, StepEvidence } from "../model/timeline.js";
import type { Trace, Work } from "../model/trace.js";
import { distinct, groupBy, rankBy, sum } from "../support/collections.js";
import { isLarge } from "./beats.js";
import type { Device } from "./device.js";
import type { Beat, GpuBeat, HostBeat } from "./replay.js";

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
  /** No real change removes all that the beats do. */
  isBound?: boolean;
  /** Asked for only if the gain is worth reporting. */
  evidence(): StepEvidence;
}

/** Null where the cause is absent. */
export type Cause = (scene: Scene) => Remedy | null;

/** A smaller share of a step is within the error of the profiler's estimated cost. */
export const LEAST_GAIN = 0.07;

export const isHost = (beat: Beat): beat is HostBeat => beat.role !== "gpu";
export const isGpu = (beat: Beat): beat is GpuBeat => beat.role === "gpu";
export const totalNs = (beats: Beat[]): number => sum(beats.map(({ ns }) => ns));
export const durationOf = ({ start, end }: { start: number; end: number }): number => end - start;

export const crossesLink = ({ task: { kind } }: Work): boolean => kind === "upload" || kind === "download";
/** A small copy costs a call and perhaps a wait, and its bytes cost nothing. */
export const isBulkCopy = (work: Work): boolean => crossesLink(work) && isLarge(work);

export function edited<T extends Beat>(beats: Beat[], chosen: T[], edit: (beat: T) => Beat): Beat[] {
  const set = new Set<Beat>(chosen);
  return beats.map((beat) => (set.has(beat) ? edit(beat as T) : beat));
}

/** The calls of these beats, each once, though a call may have several beats. */
export const callCount = (beats: HostBeat[]): number => distinct(beats.flatMap(({ call }) => call ?? [])).length;

/** The names that take the most time, longest first. */
export function longest<T>(items: T[], nameOf: (item: T) => string | undefined, ns: (item: T) => number): string[] {
  const groups = rankBy([...groupBy(items, nameOf)], ([, same]) => sum(same.map(ns)));
  return groups.flatMap(([name]) => name || []).slice(0, 3);
}

/** What pinned memory reaches on the PCIe generation that came with this GPU: 3, 4 or 5, on 16 lanes. */
export function linkBytesPerNs({ trace, device }: Scene): number {
  const major = Number.parseInt(trace.gpus.find((gpu) => gpu.device === device.number)?.cc ?? "", 10) || 8;
  return major >= 9 ? 50 : major === 8 ? 24 : 12;
}

/** The beats of these copies: their calls, their waits and their time on the GPU. */
export function beatsOfCopies(beats: Beat[], copies: Work[]): Beat[] {
  const chosen = new Set(copies);
  return beats.filter(
    ({ role, work }) => chosen.has(work) && (role === "gpu" || role === "wait" || role === "dispatch"),
  );
}
