import type { Metrics } from "../gpu/metrics.js";
import { highest, rankBy } from "../support/collections.js";
import { MOSTLY, NEARLY_ALL } from "./levels.js";
import { hidesDram } from "./loads.js";
import type { Residency } from "./residency.js";
import type { Thresholds } from "./thresholds.js";

export const CLASSES = [
  "launch-starved",
  "latency-bound",
  "memory-bound",
  "compute-bound",
  "balanced",
  "unknown",
] as const;
export type KernelClass = (typeof CLASSES)[number];

export const MATH_PIPES = ["tensor", "fp64", "fp32", "fp16", "sfu", "alu", "fmaHeavy"] as const;
/** Each is fed by those after it. */
const MEMORY_LEVELS = ["dram", "l2", "l1"] as const;
export type HardwareUnit =
  (typeof MATH_PIPES)[number] | (typeof MEMORY_LEVELS)[number] | "lsu" | "constantCache" | "issue";
const UNITS: HardwareUnit[] = [...MATH_PIPES, ...MEMORY_LEVELS, "lsu", "constantCache", "issue"];

/** Every SM in architectures.ts holds more than this, so no device facts are needed. */
const TINY_GRID = { blocks: 4, threads: 512 };
/** No SM there holds more blocks than this, and the largest GPU has under 200 SMs. */
const MOST_RESIDENT = { sm: 32, gpu: 10_000 };
/** ncu prints two decimals, so percentages this close come from the same unit. */
const SAME_FIGURE = 0.02;

export function mathPercent(metrics: Metrics): number | undefined {
  return highest(...MATH_PIPES.map((pipe) => metrics[pipe]));
}

export function leavesSmsIdle({ blocks, sms }: Residency): boolean {
  return blocks !== null && sms !== null && blocks < NEARLY_ALL * sms;
}

export function leavesGpuEmpty(residency: Residency, { starvedWaves }: Thresholds): boolean {
  const { waves, blocks, threads } = residency;
  const isTiny = blocks && threads ? blocks <= TINY_GRID.blocks && blocks * threads <= TINY_GRID.threads : false;
  return (waves === null ? isTiny : waves < starvedWaves) || leavesSmsIdle(residency);
}

/** Both are at a roof, and the one that the other feeds is the limit. */
function classAtTwoRoofs(metrics: Metrics, compute: number, memory: number, { roof, gap }: Thresholds): KernelClass {
  if ((metrics.tensor ?? 0) >= roof) return "compute-bound";
  if ((highest(metrics.dram, metrics.l2) ?? 0) >= roof) return "memory-bound";
  if ((mathPercent(metrics) ?? 0) >= roof) return "compute-bound";
  // The load/store pipe counts towards both figures, which is why they can be equal.
  const isOnlyL1 = metrics.lsu === undefined && (metrics.l1 ?? 0) >= roof && (metrics.issue ?? roof) < roof;
  const byLoadsAndStores = (metrics.lsu ?? 0) >= roof || isOnlyL1 || Math.abs(compute - memory) < SAME_FIGURE;
  return byLoadsAndStores || memory - compute >= gap ? "memory-bound" : "compute-bound";
}

/** What the two throughput figures say alone. In two regions, other figures decide the class. */
export type Region = "compute-bound" | "memory-bound" | "balanced" | "both-low" | "two-roofs";

export function regionOf(compute: number, memory: number, { roof, low, gap }: Thresholds): Region {
  if (Math.min(compute, memory) >= roof) return "two-roofs";
  const higher = Math.max(compute, memory);
  if (higher < Math.min(low, roof)) return "both-low";
  if (higher < roof && Math.abs(compute - memory) < gap) return "balanced";
  return compute > memory ? "compute-bound" : "memory-bound";
}

export function classify(metrics: Metrics, residency: Residency, thresholds: Thresholds): KernelClass {
  const { roof, low } = thresholds;
  const { compute, memory } = metrics;
  // Each figure is the highest of its parts, so a part can prove a roof but not the lack of one.
  const leastCompute = compute ?? highest(metrics.issue, mathPercent(metrics)) ?? 0;
  const leastMemory = memory ?? highest(...MEMORY_LEVELS.map((level) => metrics[level])) ?? 0;
  const region = regionOf(leastCompute, leastMemory, thresholds);
  // Shared memory feeds the tensor cores, so it is no limit of its own while it keeps them nearly as busy.
  const feedsTensor =
    (metrics.tensor ?? 0) >= Math.max(low, NEARLY_ALL * leastMemory) &&
    (highest(metrics.dram, metrics.l2) ?? 100) < roof;
  if (feedsTensor) return "compute-bound";
  if (region === "two-roofs") return classAtTwoRoofs(metrics, leastCompute, leastMemory, thresholds);
  if (region !== "both-low" && Math.max(leastCompute, leastMemory) >= roof) return region;
  if (compute === undefined) return "unknown";
  if (region === "both-low" && leavesGpuEmpty(residency, thresholds)) return "launch-starved";
  if (memory === undefined || (compute < low && hidesDram(metrics, residency.cc))) return "unknown";
  if (region !== "both-low") return region;
  // Low figures mean latency only once the grid is known to be large enough.
  const mostResident = residency.sms === null ? MOST_RESIDENT.gpu : MOST_RESIDENT.sm * residency.sms;
  return residency.waves !== null || (residency.blocks ?? 0) >= mostResident ? "latency-bound" : "unknown";
}

/** Data must come from DRAM, and needed arithmetic must be done. Any other unit is usually full of avoidable work. */
export function isHonestRoof(unit: HardwareUnit, { issue = 0, fp32 = 0 }: Metrics): boolean {
  if (unit === "issue") return fp32 >= MOSTLY * issue;
  return ["dram", "fp32", "fp16", "fp64", "tensor"].includes(unit);
}

export function unitAtRoof(metrics: Metrics, kernelClass: KernelClass, { roof }: Thresholds): HardwareUnit | null {
  const atRoof = (unit: HardwareUnit): boolean => (metrics[unit] ?? 0) >= roof;
  // L2's own figure counts links that the composite leaves out, so the composite must agree.
  if (kernelClass === "memory-bound")
    return (metrics.memory ?? roof) >= roof ? (MEMORY_LEVELS.find(atRoof) ?? null) : null;
  if (kernelClass !== "compute-bound") return null;
  if (atRoof("tensor")) return "tensor";
  const [pipe] = rankBy(MATH_PIPES.filter(atRoof), (unit) => (unit === "fmaHeavy" ? 0 : metrics[unit]));
  return pipe ?? (["lsu", "constantCache", "issue"] as const).find(atRoof) ?? null;
}

/** L1's own figure is of active cycles and L2's counts further links, so either can read above the memory figure beside it. */
export function shownLoad(unit: HardwareUnit, metrics: Metrics): number {
  const { [unit]: percent = 0, memory = percent } = metrics;
  return unit === "l1" || unit === "l2" ? Math.min(percent, memory) : percent;
}

export function busiestUnit(metrics: Metrics, kernelClass: KernelClass): HardwareUnit | null {
  const isMemory = (unit: HardwareUnit): boolean => MEMORY_LEVELS.some((level) => level === unit);
  const candidates = UNITS.filter((one) => kernelClass !== "compute-bound" || !isMemory(one));
  const [unit] = rankBy(candidates, (one) => metrics[one]);
  // A busier unit may be among those that the capture leaves out.
  return unit && (metrics[unit] ?? -1) >= NEARLY_ALL * (highest(metrics.compute, metrics.memory) ?? 0) ? unit : null;
}
