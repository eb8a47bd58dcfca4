import type { Metrics } from "../gpu/metrics.js";
import type { Kernel } from "../model/kernel.js";
import { highest } from "../support/collections.js";
import { type KernelClass, MATH_PIPES } from "./classify.js";
import type { Origin } from "./origin.js";
import type { Residency } from "./residency.js";
import type { Thresholds } from "./thresholds.js";

/** What a cause rule looks at. */
export interface Subject {
  kernel: Kernel;
  metrics: Metrics;
  residency: Residency;
  class: KernelClass;
  origin: Origin;
  thresholds: Thresholds;
}

/** Percent of peak that a well-fed unit reaches in practice. */
const ATTAINABLE = 85;

/** The share of today's time that a unit at this load would need if it ran flat out. */
export function load(percent: number): number {
  return Math.min(1, percent / ATTAINABLE);
}

/** The share of time that can go before one of these units reaches its roof; 1 when none is known. */
export function headroom(...percents: (number | undefined)[]): number {
  return 1 - load(highest(...percents) ?? 0);
}

export function memoryPercent({ memory, dram, l2 }: Metrics): number | undefined {
  return highest(memory, dram, l2);
}

export function peakPercent(metrics: Metrics): number | undefined {
  return highest(metrics.compute, memoryPercent(metrics));
}

export function mathPercent(metrics: Metrics): number | undefined {
  return highest(...MATH_PIPES.map((pipe) => metrics[pipe]));
}

/** The SM's real work. Its throughput figure also counts queues that the cause itself may fill. */
export function workPercent(metrics: Metrics): number | undefined {
  return metrics.issue === undefined ? metrics.compute : highest(metrics.issue, mathPercent(metrics));
}

/** The share of their time that warps wait for this reason. */
export function stallShare(metrics: Metrics, reason: "memoryStall" | "barrierStall"): number | undefined {
  const [cycles, percent] = [metrics[reason], metrics[`${reason}Share`]];
  if (cycles !== undefined && metrics.cyclesPerIssue) return Math.min(1, cycles / metrics.cyclesPerIssue);
  return percent === undefined ? undefined : percent / 100;
}

/** How much of the time follows memory traffic: the busiest level's load, or the waiting for it. */
export function memoryWeight(metrics: Metrics): number | undefined {
  const percent = memoryPercent(metrics);
  return highest(percent === undefined ? undefined : load(percent), stallShare(metrics, "memoryStall"));
}

/** The share of the kernel's duration in which the average SM had a block. */
export function activeShare({ activeCycles, cycles }: Metrics): number | undefined {
  return activeCycles !== undefined && cycles ? Math.min(1, activeCycles / cycles) : undefined;
}

/** The share of the kernel's duration that the shared memory pipe needs, at one wavefront a cycle in each SM. */
export function wavefrontShare({ metrics, residency }: Subject, wavefronts: number): number | undefined {
  return residency.sms && metrics.cycles ? Math.min(1, wavefronts / (residency.sms * metrics.cycles)) : undefined;
}
