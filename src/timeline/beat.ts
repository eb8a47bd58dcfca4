import type { Span, Work } from "../model/trace.js";
import { sum } from "../support/collections.js";
import type { Activity, Device } from "./device.js";

interface Timed {
  /** Without the profiler's estimated cost. */
  ns: number;
  tracedNs: number;
  /** The part of `ns` that goes to page faults. */
  faultNs: number;
  /** If it waited for other GPUs: how long they worked once this one was done. Moving a copy or a launch leaves that. */
  othersNs: number;
  /** For the host's beats: the work that they lead to, or the last that was queued before a wait. */
  work: Work;
}

/**
 * `dispatch` is what any launch costs; a `full-queue` holds the host back only while the GPU has plenty to do.
 * A `turn` is a wait for another GPU that was given its work without a wait for this one.
 */
export interface HostBeat extends Timed {
  role: "dispatch" | "host-work" | "allocation" | "wait" | "turn" | "full-queue" | "faults";
  start: number;
  end: number;
  /** Those that may have been at work, the likeliest first. */
  threads: number[];
  call: Span | null;
  /** If set, the host first waits until all but this many of the pieces of work queued so far are done. */
  leftInQueue: number | null;
}

/** `ns` is the time that the work adds to the GPU's: what ran beside other work is left out. */
export interface GpuBeat extends Timed {
  role: "gpu";
  /** From its call to its start, on an idle GPU. */
  latencyNs: number;
  /** From the work before it to its start, when it was queued in time. */
  gapNs: number;
  /** Of a collective that is far shorter in another step: that time, and the part of `ns` that lies beyond it. */
  late?: { shortestNs: number; ns: number };
  /** A remedy has moved it to a copy engine or the network, where it takes this long. */
  offloaded?: { engine: string; ns: number };
}

export type Beat = HostBeat | GpuBeat;

export const isHost = (beat: Beat): beat is HostBeat => beat.role !== "gpu";
export const isGpu = (beat: Beat): beat is GpuBeat => beat.role === "gpu";
export const totalNs = (beats: Beat[]): number => sum(beats.map(({ ns }) => ns));

export const hostBeats = (beats: Beat[], role: HostBeat["role"]): HostBeat[] =>
  beats.filter(isHost).filter((beat) => beat.role === role);

/** The host's beats inside the calls that queued their work. */
export const launchingBeats = (beats: Beat[]): HostBeat[] =>
  beats.filter(isHost).filter(({ call, work }) => call === work.call);

export const gpuBeats = (beats: Beat[], device: Device, activity: Activity): GpuBeat[] =>
  beats.filter(isGpu).filter(({ work }) => device.activityOf(work) === activity);

export function edited<T extends Beat>(beats: Beat[], chosen: T[], edit: (beat: T) => Beat): Beat[] {
  const set = new Set<Beat>(chosen);
  return beats.map((beat) => (set.has(beat) ? edit(beat as T) : beat));
}

/** The beat as if it had never happened. Work keeps its place in the queue, which waits count by. */
export function removed<T extends Beat>(beat: T): T {
  return beat.role === "gpu" ? { ...beat, ns: 0, gapNs: 0, latencyNs: 0 } : { ...beat, ns: 0, leftInQueue: null };
}
