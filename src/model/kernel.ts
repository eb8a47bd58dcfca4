import type { Kind, Metrics } from "../gpu/metrics.js";
import { present, sum } from "../support/collections.js";
import type { NcuAdvice } from "./launch.js";
import { type Setting, settingText } from "./setting.js";

/** A metric as the capture has it, averaged over a kernel's launches. */
export interface Measure {
  name: string;
  spellings: ReadonlySet<string>;
  kind: Kind;
  unit: string;
  value: number;
}

/** A kernel's name, launch shape and setting. It is the only key that kernels are joined by; labels are for display. */
export type KernelId = string;

/** What ncu calls a row that sums up many kernels: a CUDA graph, a replayed range or an OptiX command list. */
export const WHOLES = ["graph", "range", "cmdlist"] as const;
export type Whole = (typeof WHOLES)[number];

/** All launches of one name and launch shape in one run. */
export interface Kernel {
  key: KernelId;
  /** As in the capture. */
  name: string;
  grid: number[] | null;
  block: number[] | null;
  cc: string | null;
  gpu: string | null;
  /** The swept parameters that its NVTX ranges name. */
  setting: Setting | null;
  /** The PyTorch operator that launched it, from a trace. */
  operator?: string | undefined;
  /** Failed launches count here, and nowhere else. */
  launches: number;
  failed: number;
  timed: number;
  totalNs: number | null;
  minNs: number | null;
  maxNs: number | null;
  /** Its longest launch is known not to be its first. */
  peaksLater?: true;
  /** The coarsest last digit that its durations were printed with. */
  stepNs: number;
  /** The metrics that the capture has, per launch, in ns, percent, Hz and bytes. */
  metrics: Metrics;
  measures: Measure[];
  /** Registers and shared memory were the same in every launch. */
  steadyResources: boolean;
  hasRules: boolean;
  /** ncu's own advice with the highest estimate. */
  ncuAdvice: NcuAdvice | null;
  /** One of very many small kernels, which keeps only what a verdict needs, and gets no diagnosis. */
  isMinor?: true;
  /** It ran only in what may be an autotuning search, so the program may never use it. */
  mayBeTrial?: true;
  /** How often each other kernel, by key, came straight after it in its stream. */
  followers: Map<KernelId, number>;
}

export function product(dimensions: number[] | null): number | undefined {
  return dimensions?.reduce((total, size) => total * size, 1);
}

/** Equal for launches of the same grid, block and setting. */
export function shapeKey({ grid, block, setting }: Pick<Kernel, "grid" | "block" | "setting">): string {
  return `${grid} ${block}${settingText(setting)}`;
}

/** Equal for one function under one setting, which one build compiles one way. */
export function codeKey({ name, setting }: Kernel): string {
  return setting ? `${name}\n${settingText(setting)}` : name;
}

/** Equal for launches that nothing but their setting and their counters tell apart. */
export function launchKey({ name, grid, block, metrics }: Kernel): string {
  return [name, grid, block, metrics.registers, metrics.staticShared, metrics.dynamicShared].join("\n");
}

export function meanNs({ totalNs, timed }: Pick<Kernel, "totalNs" | "timed">): number | null {
  return totalNs === null ? null : totalNs / timed;
}

/** The duration of the launches that the counters come from, which may be only some of those that were timed. */
export function countedNs(kernel: Kernel): number | null {
  return kernel.metrics.duration ?? meanNs(kernel);
}

export function dramBytes(kernel: Kernel): number | undefined {
  const { dramBytes: bytes, dramRead, dramWritten, dramRate } = kernel.metrics;
  if (bytes !== undefined) return bytes;
  if (dramRead !== undefined && dramWritten !== undefined) return dramRead + dramWritten;
  const ns = countedNs(kernel);
  return dramRate === undefined || ns === null ? undefined : (dramRate * ns) / 1e9;
}

export function totalNs(kernels: readonly { totalNs: number | null }[]): number | null {
  const times = present(kernels.map((kernel) => kernel.totalNs));
  return times.length > 0 ? sum(times) : null;
}

/** GPU timestamps advance in steps of this many ns. */
const TIMER_STEP = 32;

/** Starting a kernel jitters by a fixed time, which is much of a very short one. */
export const LAUNCH_JITTER_NS = 1000;

/** In ns, the step that the summed time of these launches is known to. */
export function timerResolution(kernels: readonly Pick<Kernel, "stepNs" | "timed">[]): number {
  return Math.sqrt(kernels.reduce((total, { stepNs, timed }) => total + Math.max(stepNs, TIMER_STEP) ** 2 * timed, 0));
}

export function launchCount(kernels: readonly { launches: number }[]): number {
  return sum(kernels.map(({ launches }) => launches));
}
