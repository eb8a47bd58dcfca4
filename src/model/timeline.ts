// What a trace says of a program's steps. Times are in ns, and are per step unless a field says otherwise.
import type { Task, TraceFacts } from "./trace.js";

/** Each instant of a step counts once, for the first of these that the GPU was doing. */
export interface StepSplit {
  kernelsNs: number;
  communicationNs: number;
  /** Memsets count here. */
  copiesNs: number;
  idleNs: number;
}

export interface DeviceTime {
  device: number;
  name: string | null;
  /** Over the whole trace: the union of kernels, copies and memsets. */
  busyNs: number;
  /** Over the whole trace: from the first of them to the last. */
  spanNs: number;
  step: StepSplit;
}

export interface Steps {
  /** What marks them. With `none`, the whole trace stands for one step. */
  marker: "profiler" | "range" | "launches" | "none";
  /** The range that marks them. */
  range: string | null;
  found: number;
  /** Those that are measured: start-up and a lone slow step are not. */
  count: number;
  /** Kernels, copies and memsets in the typical one. */
  launches: number;
  meanNs: number;
  shortestNs: number;
  longestNs: number;
  /** From the GPU's first work to the first measured step. */
  startUpNs: number;
  /** One step that took far longer than all the others. */
  loneSlowNs: number | null;
  /** How many of them the causes were sought in. */
  replayed: number;
}

/** A place in the host's code. */
export interface Site {
  /** The outermost operator, else the function that the program called there, else the call of CUDA's API. */
  names: string[];
  /** The Python function outside the known libraries, with the line where it starts. */
  function: string | null;
  range: string | null;
  /** Its percent of the cause's time. */
  share: number;
}

interface Blame {
  /** How many launches, waits, copies or calls a step has. */
  count: number;
  /** The time that they take, less the profiler's estimated cost. */
  ns: number;
  sites: Site[];
}

export type StepEvidence = Blame &
  (
    | { id: "launch-overhead"; kernelNs: number; afterWaits: boolean }
    | { id: "host-sync"; calls: string[]; readsBack: boolean; sendsData: boolean }
    | { id: "host-work"; isLoader: boolean; wait: string | null; before: string | null }
    | {
        id: "copies";
        remedy: "keep" | "pin" | "pin-and-overlap" | "overlap" | "batch" | "shrink" | "in-place";
        bytes: number;
        pageable: boolean;
        bytesPerSecond: number;
        directions: ("upload" | "download" | "device-copy" | "peer-copy")[];
      }
    | { id: "allocation"; calls: string[]; emptiesCache: boolean; pins: boolean }
    | { id: "page-faults"; bytes: number; kernel: string | null; onHost: boolean }
    | { id: "communication"; kernel: string | null; isOverlapped: boolean }
  );

export type StepCause = StepEvidence & {
  /** An estimate: the share of an untraced step that would go, once the causes before it are removed. */
  gain: number;
  savedNs: number;
  /** The gain is the most that the change could give. */
  isBound: boolean;
};

export interface KernelTime extends Pick<Task, "name" | "grid" | "block"> {
  ns: number;
  /** The PyTorch operator that launched most of it. */
  operator: string | null;
}

/** One row of the picture of a step. Its bars are [start, end], from the step's start. */
export interface Lane {
  name: "launches" | "waits" | "kernels" | "communication" | "copies";
  bars: [number, number][];
}

export interface Timeline extends Pick<TraceFacts, "tool" | "isAmd" | "hasStacks" | "rank"> {
  /** The GPUs that worked, by number. */
  devices: DeviceTime[];
  /** The one with the most kernel time, which the steps and causes are of. */
  device: number;
  steps: Steps;
  /** An estimate of a step without the profiler's cost. Null, and no causes, where the host's calls are not recorded. */
  untracedNs: number | null;
  /** In the order to remove them. */
  causes: StepCause[];
  /** The share of a saving in kernel time that would shorten the step: as it is, and without its causes. */
  kernelEffect: { now: number; afterwards: number };
  /** Each kernel's time in a step. */
  kernelTimes: KernelTime[];
  /** The step of median length. */
  typical: { ns: number; lanes: Lane[] };
  /** The stretch of the trace whose operators and functions were looked at. */
  examined: [number, number];
}
