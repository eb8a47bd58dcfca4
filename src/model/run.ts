import type { Kernel, KernelId } from "./kernel.js";
import type { Tool } from "./launch.js";
import type { Notice } from "./notice.js";
import type { Timeline } from "./timeline.js";
import type { Trace } from "./trace.js";

/** The profiler's settings that change what it measures. Null is unknown. */
export interface Settings {
  clockControl: string | null;
  cacheControl: string | null;
  replayMode: string | null;
}

/** What a file says about itself, apart from its launches. */
export interface CaptureFacts {
  form: string;
  tool: Tool;
  settings: Settings;
  hosts: string[];
  /** The names of the profiled programs, without their folders. */
  programs: string[];
  /** The most replay passes that a launch took. */
  passes: number | null;
  notices: Notice[];
  /** Only a trace has its events, until a study puts its `timeline` in their place. */
  trace?: Trace | undefined;
}

/** What must not differ between runs whose times are pooled or compared. Null is unknown. */
export type Conditions = Record<
  "tool" | "gpu" | "cc" | "sms" | "clockControl" | "cacheControl" | "replayMode",
  string | null
>;

/** The launches inside one NVTX range. */
export interface RangeTime {
  /** Empty for launches outside any NVTX range. */
  name: string;
  launches: number;
  totalNs: number;
}

/** The versions that a saved report records. Null is unknown. */
export interface Versions {
  profiler: string | null;
  driver: string | null;
  cuda: string | null;
}

/** One capture file: one execution of the program. */
export interface Run extends CaptureFacts {
  file: string;
  /** Without the launches of any autotuning. */
  kernels: Kernel[];
  /** The kernels that autotuning launched, whether or not the program then used them. */
  trials?: ReadonlySet<KernelId> | undefined;
  /** The kernels that ran only before the program's loop. */
  startUp?: ReadonlySet<KernelId> | undefined;
  /** Where a kernel's launches differ in their operations, a part for each problem size. */
  sizes?: ReadonlyMap<KernelId, Kernel[]> | undefined;
  /** Where they differ in registers or shared memory, a part for each configuration. */
  configurations?: ReadonlyMap<KernelId, Kernel[]> | undefined;
  ranges: RangeTime[];
  processes: string[];
  devices: number;
  /** Every metric label in the file, read or not. */
  labels: string[];
  fingerprint: number;
  conditions: Conditions;
  /** Only a binary report has them. */
  versions?: Versions;
  timeline?: Timeline;
}

export const isTrace = ({ trace, timeline }: Run): boolean => Boolean(trace ?? timeline);
