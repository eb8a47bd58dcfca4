import { mayLackTensorCores, type NumberType, tensorPeak } from "../../gpu/architectures.js";
import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { highest } from "../../support/collections.js";
import { dramTime } from "../gain.js";
import { LOOP_SHARE, MOSTLY, REPEATS } from "../levels.js";
import { activeShare, arithmeticShare } from "../loads.js";
import { looksTiled } from "../matrix/matrix-kernel.js";
import { namedType } from "../signs/element-types.js";
import { executedIf } from "../source/listing.js";
import { perWarp, type Subject } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  /** The type that the tensor cores would multiply in. */
  type: NumberType;
  /** That type is less precise than today's. */
  rounds: boolean;
  /** Its name says that it is a product. Otherwise only its counters do. */
  named: boolean;
  convolution: boolean;
  /** No library has complex operands narrower than FP32. */
  complex: boolean;
  /** The board is not named, and some of its generation have no tensor cores. */
  mayLack: boolean;
  /** The tensor cores' peak in that type over that of the pipe it uses now. */
  factor: number;
}

// Fitted on the products of the tensor, ladders and everyday sets, against their stencils, filters and N-body kernels.
/** Multiply-adds are at least this share of the floating-point instructions. At 0.75, ocean_height gets the cause. */
const LEAST_FUSED = 0.8;
const LEAST_LOADS_A_THREAD = 16;
/** From this percent of its pipe's peak on, it is tiled well, and no edit short of the tensor cores doubles its speed. */
const TUNED_PERCENT = 40;
/** A first version on the tensor cores reaches this part of a good one's speed: by a switch, by hand, and in FP64. */
const FIRST_VERSION = { switched: 0.9, written: 0.4, fp64: 0.7 };

/** Older versions count no half2 instructions, but give their pipe's load. */
function usesHalf2({ rates, metrics }: Subject): boolean {
  return rates.arithmetic ? rates.arithmetic === "FP16" : (metrics.fp16 ?? 0) > (metrics.fp32 ?? 0);
}

function operandType(subject: Subject): NumberType {
  const named = namedType(subject.kernel.name);
  if (subject.rates.arithmetic === "FP64") return "FP64";
  return usesHalf2(subject) && named !== "BF16" ? "FP16" : (named ?? "FP32");
}

/** The share of the instructions that are multiply-adds, if nearly all of its arithmetic is. */
function fusedShare(subject: Subject, type: NumberType): number {
  const { metrics } = subject;
  const { faddRate = 0, fmulRate = 0, ffmaRate = 0, daddRate = 0, dmulRate = 0, dfmaRate = 0, issue } = metrics;
  // Integer and half2 multiply-adds show only in their pipes, which take two cycles for each.
  if (type === "INT8" || usesHalf2(subject))
    return issue ? (highest(metrics.fmaHeavy, metrics.fp16) ?? 0) / 2 / issue : 0;
  const [fused, others] = type === "FP64" ? [dfmaRate, daddRate + dmulRate] : [ffmaRate, faddRate + fmulRate];
  return fused >= LEAST_FUSED * (fused + others)
    ? (arithmeticShare(metrics, type === "FP64" ? "fp64" : "fp32") ?? 0)
    : 0;
}

function countsLikeProduct(subject: Subject, type: NumberType): boolean {
  const { metrics, rates } = subject;
  const { globalLoads = 0, bytesFromL2 = globalLoads * SECTOR_BYTES, dramRead = subject.dramBytes } = metrics;
  const { loadRequests, issue = Number.POSITIVE_INFINITY, l2HitRate = 0 } = metrics;
  // A details page counts no loads, but gives the busiest pipe, the share of the peak and L2's hits.
  if (loadRequests === undefined) {
    const isArithmetic = (highest(metrics.fp32, rates.operationsPercent ?? 0) ?? 0) >= MOSTLY * issue;
    return looksTiled(subject) && isArithmetic && l2HitRate >= 100 * (1 - 1 / REPEATS);
  }
  // Other blocks fetch the same operands again, which a stencil's or a filter's do not.
  const isShared = dramRead !== undefined && bytesFromL2 >= REPEATS * dramRead;
  const hasLoop = (perWarp(subject, loadRequests) ?? 0) >= LEAST_LOADS_A_THREAD;
  return isShared && hasLoop && fusedShare(subject, type) >= LOOP_SHARE;
}

/** A matrix product runs on the ordinary arithmetic pipes. */
export const tensorCores: Rule<"tensor-cores", Evidence> = {
  id: "tensor-cores",
  ofTheCall: true,
  showsInName: true,
  fillsSm: true,
  canCheck: (subject) => subject.metrics.loadRequests !== undefined || !looksTiled(subject),
  find(subject) {
    const { kernel, metrics, residency, rates, origin, language, library } = subject;
    const { tensor: cores, fp32PerCycle, hasGeForce } = subject.chip;
    if (!cores || rates.onTensorCores) return null;
    const [named, given] = [library?.math === "simt", operandType(subject)];
    if (!named && (library?.kind === "matvec" || !countsLikeProduct(subject, given))) return null;

    const peakIn = (type: NumberType): number =>
      tensorPeak(residency.cc, kernel.gpu ?? (hasGeForce ? "GeForce" : null), type) ?? 0;
    // Where TF32 or BF16 is absent, or no faster than FP32, it takes FP16.
    const kept = given === "FP32" ? "TF32" : given;
    const type = (kept === "TF32" || kept === "BF16") && peakIn(kept) <= fp32PerCycle ? "FP16" : kept;
    const pipePeak = fp32PerCycle * (given === "FP64" ? 1 / 2 : usesHalf2(subject) || given === "INT8" ? 2 : 1);
    const pipePercent =
      (given === "INT8" ? metrics.fmaHeavy : (rates.operationsPercent ?? highest(metrics.fp32, metrics.fp16))) ??
      metrics.compute;
    const factor = peakIn(type) / pipePeak;
    const complex = library?.isComplex === true;
    if (factor <= 1 || (complex && type === "FP16")) return null;
    const isSwitch = origin !== "own" || language === "triton";
    const reached = cores.usualShare * FIRST_VERSION[isSwitch ? "switched" : given === "FP64" ? "fp64" : "written"];
    const time = Math.max((pipePercent ?? 0) / 100 / factor / reached / (activeShare(metrics) || 1), dramTime(metrics));
    // A rewrite that also rounds the operands comes after the edits that do neither, unless it alone can double the speed.
    const isTuned = (pipePercent ?? 0) >= TUNED_PERCENT && (given !== "FP32" || factor > 2);
    const isPlain = isSwitch || (given === "FP64" ? isTuned : given !== "FP32");
    return {
      gain: pipePercent === undefined ? null : Math.max(0, 1 - time - subject.rampShare),
      evidence: {
        type,
        rounds: type !== given,
        named,
        convolution: library?.kind === "convolution",
        complex,
        mayLack: mayLackTensorCores(residency.cc, kernel.gpu),
        factor,
      },
      weight: executedIf("multiplyAdd"),
      later: !isPlain && !isTuned,
      explains: isPlain ? ["busy-unit"] : [],
      replacesCode: isPlain,
    };
  },
};
