// Puts the units' figures on one footing, whichever page, version or GPU they come from.

import { chipOf } from "../gpu/architectures.js";
import type { Metrics } from "../gpu/metrics.js";
import { WARP } from "../gpu/occupancy.js";
import type { Kernel } from "../model/kernel.js";
import { highest } from "../support/collections.js";
import { MOSTLY, PASSES_DIFFER } from "./levels.js";
import type { Rates } from "./rates.js";

const SM_UNITS = ["issue", "alu", "fp32", "fmaHeavy", "fp16", "fp64", "sfu", "tensor", "lsu"] as const;
/** Four schedulers issue at most one instruction a cycle each. */
const PERCENT_PER_IPC = 25;
/**
 * A half2 instruction holds the tensor pipe for one turn, and a matrix instruction for two or more. Without FP16 work,
 * the labelled scalar kernels put that pipe at up to 7%, and under 1% the two counters disagree by chance.
 */
const HALF2 = { cyclesEach: 1.5, percent: 10, noise: 1 };
/** Midway between a counter that is right and one that reads half. */
export const SLOWED_BOARD = 1.5;

/** The share of the kernel's duration in which the average SM had a block. */
export function activeShare({ activeCycles, cycles }: Metrics): number | undefined {
  return activeCycles !== undefined && cycles ? Math.min(1, activeCycles / cycles) : undefined;
}

/** The share of the time that is idle when the last of these rounds takes as long as a full one. */
export const idleIn = (rounds: number): number => 1 - rounds / Math.ceil(rounds);

/** The share of the instructions that are adds, multiplies and FMAs of this precision. */
export function arithmeticShare(metrics: Metrics, precision: "fp32" | "fp64"): number | undefined {
  const { cycles, instructions, workingThreads = WARP, fusedFp32, unfusedFp32 } = metrics;
  const [add, multiply = 0, fused = 0] =
    precision === "fp32"
      ? [metrics.faddRate, metrics.fmulRate, metrics.ffmaRate]
      : [metrics.daddRate, metrics.dmulRate, metrics.dfmaRate];
  if (!instructions) return undefined;
  const paired =
    precision === "fp32" ? (metrics.fadd2Rate ?? 0) + (metrics.fmul2Rate ?? 0) + (metrics.ffma2Rate ?? 0) : 0;
  if (add !== undefined && cycles)
    return Math.min(1, ((add + multiply + fused + paired) * cycles) / (instructions * workingThreads));
  return precision === "fp32" && unfusedFp32 !== undefined
    ? (unfusedFp32 + (fusedFp32 ?? 0)) / instructions
    : undefined;
}

export function floatShare(metrics: Metrics): number {
  return (arithmeticShare(metrics, "fp32") ?? 0) + (arithmeticShare(metrics, "fp64") ?? 0);
}

/** With no DRAM figure, a low memory figure does not show that bandwidth is unused. */
export function hidesDram({ dram, l2, l1 }: Metrics, cc: string | null): boolean {
  return dram === undefined && (chipOf(cc).integrated || (l2 !== undefined && l1 !== undefined));
}

/** Whether the tensor pipe's load is that of matrix instructions. */
export function fillsTensorPipe(metrics: Metrics, cc: string | null): boolean {
  const { tensor = 0, adaTensor = tensor, tensorIssue, fp16 = 0, asyncMma, matrixLoads } = metrics;
  if (adaTensor > 0 && (asyncMma || matrixLoads)) return true;
  const load = adaTensor / (activeShare(metrics) || 1);
  if (load < HALF2.noise) return false;
  if (!chipOf(cc).halfOnTensorPipe) return true;
  if (metrics.fp16Operations === 0 && metrics.bf16Operations === 0) return false;
  return tensor >= HALF2.cyclesEach * (tensorIssue ?? tensor) || (load >= HALF2.percent && fp16 < tensor / 2);
}

/** The pipe's load is missing, or is one that only the counts of instructions could tell from half2 arithmetic. */
export function mayUseTensorPipe({
  tensor,
  adaTensor = tensor,
  compute,
  tensorIssue,
  fp16Operations,
}: Metrics): boolean {
  if (adaTensor === undefined) return compute !== undefined;
  return adaTensor >= HALF2.noise && (tensorIssue ?? fp16Operations) === undefined;
}

/** The tensor cores' load as a share of what this board can do, which its pipe's counter may put at half. */
function withTensorLoad({ metrics, hasRules }: Kernel, cc: string | null, rates: Rates): Metrics {
  const { tensor, adaTensor, compute, fp16 } = metrics;
  if (!rates.onTensorCores)
    return tensor ? { ...metrics, tensor: 0, ...(fp16 && { fp16: Math.max(fp16, tensor) }) } : metrics;
  // A details page quotes its figure without the counter's name.
  const isHalved = chipOf(cc).pipeReadsHalf === "without-v2" && !hasRules && tensor !== undefined && tensor <= 50;
  const pipe = adaTensor ?? (isHalved ? 2 * tensor : tensor);
  const counted = rates.operationsPercent ?? 0;
  const load = pipe === undefined || counted > SLOWED_BOARD * pipe ? counted : pipe;
  return load === tensor || load === 0
    ? metrics
    : { ...metrics, tensor: load, compute: compute && Math.max(compute, load) };
}

/** Some versions' details pages give the SM's units as a share of active cycles, and not of all. */
export function overElapsedCycles(metrics: Metrics): Metrics {
  const { issue = 0, elapsedIpc, compute = 100 } = metrics;
  const isOfActive = elapsedIpc !== undefined && issue > PASSES_DIFFER * PERCENT_PER_IPC * (elapsedIpc + 0.005);
  const scale = isOfActive ? (activeShare(metrics) ?? 1) : 1;
  const loads = { ...metrics };
  // The composite is the busiest of them, so none can exceed it.
  for (const unit of SM_UNITS) if (loads[unit] !== undefined) loads[unit] = Math.min(loads[unit] * scale, compute);
  return loads;
}

/** Orin and Thor count DRAM traffic at the memory controller, which ncu's own memory figure leaves out. */
function withMemoryController(metrics: Metrics): Metrics {
  const { jetsonReads, jetsonWrites, memory = 0 } = metrics;
  if (jetsonReads === undefined || jetsonWrites === undefined) return metrics;
  const dram = Math.min(100, jetsonReads + jetsonWrites);
  return { ...metrics, dram, memory: Math.max(memory, dram) };
}

/** The FMA pipes run FP32, FP16 and integer multiplies. Their load goes to whichever of these fills them. */
export function unitLoads(kernel: Kernel, cc: string | null, rates: Rates): Metrics {
  const metrics = overElapsedCycles(withMemoryController(withTensorLoad(kernel, cc, rates)));
  const { fp32, fmaHeavy, ...others } = metrics;
  const busiest = highest(fp32, fmaHeavy);
  const share = arithmeticShare(metrics, "fp32");
  if (busiest === undefined) return metrics;
  if ((metrics.fp16 ?? 0) >= busiest / 2) return { ...others, fp16: Math.max(busiest, metrics.fp16 ?? 0) };
  if (share === undefined || metrics.issue === undefined) return metrics;
  // Addresses use these pipes too, but in the labelled FP32 kernels they take under a quarter.
  return share * metrics.issue >= (fp32 ?? busiest) * MOSTLY ? { ...others, fp32: busiest } : metrics;
}
