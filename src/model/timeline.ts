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

/** GPUs whose work differs by a smaller share take turns at being the slowest. */
const ALIKE = 0.05;

/** Of GPUs that work together, the first of those that compute most and wait least in collectives. */
export function paceSetter<T>(
  gpus: T[],
  timesOf: (gpu: T) => Pick<StepSplit, "kernelsNs" | "communicationNs">,
): T | undefined {
  const times = gpus.map(timesOf);
  const most = Math.max(...times.map(({ kernelsNs }) => kernelsNs));
  const leads = times.map(({ kernelsNs, communicationNs }) =>
    2 * kernelsNs < most ? Number.NEGATIVE_INFINITY : kernelsNs - communicationNs,
  );
  return gpus[leads.findIndex((lead) => lead >= Math.max(...leads) - ALIKE * most)];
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
  /** How many of them make one step of PyTorch's optimizer; 1 without one. */
  anUpdate: number;
  /** The mean step depends on how many there are: they may be an inner loop's, or do unlike work. */
  countMatters: boolean;
  /** Those of the start-up that give the GPU far more to do than the usual one. */
  heavyStartUp: number;
  /** Kernels, copies and memsets in the typical one. */
  launches: number;
  meanNs: number;
  shortestNs: number;
  longestNs: number;
  /** From the GPU's first work to the first measured step. */
  startUpNs: number;
  /** From the last measured step to the GPU's last work. */
  afterNs: number;
  /** One step that took far longer than all the others. */
  loneSlowNs: number | null;
  /** Those that the trace lacks kernels of, which are left out unless all do. */
  incomplete: number;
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
  /** The call of the system's in which the host mostly sleeps there. */
  sleepsIn?: string | undefined;
}

interface Blame {
  /** How many launches, waits, copies or calls a step has. */
  count: number;
  /** The time that they take, less the profiler's estimated cost. */
  ns: number;
  sites: Site[];
}

export interface HostWork extends Blame {
  id: "host-work";
  isLoader: boolean;
  sleepsIn: string | null;
  wait: string | null;
  before: string | null;
}

export type StepEvidence = Blame &
  (
    | { id: "launch-overhead"; kernelNs: number; afterWaits: boolean }
    | { id: "host-sync"; calls: string[]; readsBack: boolean; sendsData: boolean }
    | HostWork
    | {
        id: "copies";
        remedy: "keep" | "pin" | "pin-and-overlap" | "overlap" | "batch" | "shrink" | "in-place";
        bytes: number;
        /** Null where the trace does not say. */
        pageable: boolean | null;
        bytesPerSecond: number;
        directions: ("upload" | "download" | "device-copy" | "peer-copy")[];
      }
    | { id: "allocation"; calls: string[]; emptiesCache: boolean; pins: boolean }
    | { id: "page-faults"; bytes: number; kernel: string | null; onHost: boolean }
    | { id: "communication"; kernel: string | null; isOverlapped: boolean }
    // `hostWork` and `computesMore` are of the steps in which this rank is the late one.
    | { id: "late-rank"; shortestNs: number; hostWork: HostWork | null; computesMore: boolean }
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
  name: "launches" | "host-work" | "waits" | "kernels" | "communication" | "copies";
  bars: [number, number][];
}

export interface Timeline extends Pick<TraceFacts, "tool" | "isAmd" | "hasStacks" | "rank"> {
  /** The GPUs that worked, by number. */
  devices: DeviceTime[];
  /** The one that sets the pace, which the steps and causes are of. */
  device: number;
  steps: Steps;
  /** An estimate of a step without the profiler's cost. Null, and no causes, where calls or kernels are not recorded. */
  untracedNs: number | null;
  /** Of its idle time: what another of the trace's GPUs worked through, and the gaps before work that was already queued. */
  idle: { otherGpusNs: number; queuedNs: number };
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
  /** The same with the lone slow step counted. */
  withStall?: Omit<Timeline, "withStall">;
}
