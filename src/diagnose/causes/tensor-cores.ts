import { chipOf, type NumberType, tensorPeak } from "../../gpu/chips.js";
import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { libraryName } from "../../identity/library-name.js";
import { parseName } from "../../identity/parse-name.js";
import { dramBytes } from "../../model/kernel.js";
import { highest } from "../../support/collections.js";
import { dramTime, rampShare } from "../gain.js";
import { activeShare, arithmeticShare } from "../loads.js";
import { looksTiled } from "../matrix/matrix-kernel.js";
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
  /** The tensor cores' peak in that type over that of the pipe it uses now. */
  factor: number;
}

// Fitted on the products of the tensor, ladders and everyday sets, against their stencils, filters and N-body kernels.
/** Multiply-adds are at least this share of the instructions, and of the floating-point ones among them. */
const FUSED = { ofAll: 0.12, ofArithmetic: 0.8 };
/** Other blocks fetch the same operands again, which a stencil's or a filter's do not. */
const LEAST_FETCHES = 3;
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
  const { kernel, rates } = subject;
  const named = libraryName(kernel.name)?.type ?? String(parseName(kernel.name).parameters);
  if (rates.arithmetic === "FP64" || named === "f64") return "FP64";
  if (/bfloat16|^bf16/.test(named)) return "BF16";
  if (usesHalf2(subject) || /half|^f16/i.test(named)) return "FP16";
  return /\bsigned char|\bchar4|^i8/.test(named) ? "INT8" : "FP32";
}

/** The share of the instructions that are multiply-adds, if nearly all of its arithmetic is. */
function fusedShare(subject: Subject, type: NumberType): number {
  const { metrics } = subject;
  const { faddRate = 0, fmulRate = 0, ffmaRate = 0, daddRate = 0, dmulRate = 0, dfmaRate = 0, issue } = metrics;
  // Integer and half2 multiply-adds show only in their pipes, which take two cycles for each.
  if (type === "INT8" || usesHalf2(subject))
    return issue ? (highest(metrics.fmaHeavy, metrics.fp16) ?? 0) / 2 / issue : 0;
  const [fused, others] = type === "FP64" ? [dfmaRate, daddRate + dmulRate] : [ffmaRate, faddRate + fmulRate];
  return fused >= FUSED.ofArithmetic * (fused + others)
    ? (arithmeticShare(metrics, type === "FP64" ? "fp64" : "fp32") ?? 0)
    : 0;
}

function countsLikeProduct(subject: Subject, type: NumberType): boolean {
  const { kernel, metrics } = subject;
  const {
    bytesFromL2 = (metrics.globalLoads ?? 0) * SECTOR_BYTES,
    dramRead = dramBytes(kernel),
    loadRequests,
  } = metrics;
  // A details page counts no loads, but names the busiest pipe and gives L2's hits.
  if (loadRequests === undefined)
    return (
      looksTiled(subject) &&
      (metrics.fp32 ?? 0) >= FUSED.ofArithmetic * (metrics.issue ?? Number.POSITIVE_INFINITY) &&
      (metrics.l2HitRate ?? 0) >= 100 * (1 - 1 / LEAST_FETCHES)
    );
  return (
    fusedShare(subject, type) >= FUSED.ofAll &&
    dramRead !== undefined &&
    bytesFromL2 >= LEAST_FETCHES * dramRead &&
    (perWarp(subject, loadRequests) ?? 0) >= LEAST_LOADS_A_THREAD
  );
}

/** A matrix product runs on the ordinary arithmetic pipes. */
export const tensorCores: Rule<"tensor-cores", Evidence> = {
  id: "tensor-cores",
  ofTheCall: true,
  fillsSm: true,
  canCheck: (subject) => subject.metrics.loadRequests !== undefined || !looksTiled(subject),
  find(subject) {
    const { kernel, metrics, residency, rates, origin, language } = subject;
    const { tensor: cores, fp32PerCycle, hasGeForce } = chipOf(residency.cc);
    if (!cores || rates.onTensorCores) return null;
    const library = libraryName(kernel.name);
    const [named, given] = [library?.math === "simt", operandType(subject)];
    if (!named && (library?.kind === "matvec" || !countsLikeProduct(subject, given))) return null;

    const peakIn = (type: NumberType): number =>
      tensorPeak(residency.cc, kernel.gpu ?? (hasGeForce ? "GeForce" : null), type) ?? 0;
    // Where TF32 is no faster than FP32, or absent, it takes a 16-bit type.
    const type = given !== "FP32" ? given : peakIn("TF32") > fp32PerCycle ? "TF32" : "FP16";
    const pipePeak = fp32PerCycle * (given === "FP64" ? 1 / 2 : usesHalf2(subject) || given === "INT8" ? 2 : 1);
    const pipePercent =
      (given === "INT8" ? metrics.fmaHeavy : (rates.operationsPercent ?? highest(metrics.fp32, metrics.fp16))) ??
      metrics.compute;
    const factor = peakIn(type) / pipePeak;
    if (factor <= 1) return null;
    const isSwitch = origin !== "own" || language === "triton";
    const reached = cores.usualShare * FIRST_VERSION[isSwitch ? "switched" : given === "FP64" ? "fp64" : "written"];
    const time = Math.max((pipePercent ?? 0) / 100 / factor / reached / (activeShare(metrics) || 1), dramTime(metrics));
    // A rewrite that also rounds the operands comes after the edits that do neither.
    const isTuned = (pipePercent ?? 0) >= TUNED_PERCENT;
    const isPlain = isSwitch || (given === "FP64" ? isTuned : given !== "FP32");
    return {
      gain: pipePercent === undefined ? null : Math.max(0, 1 - time - rampShare(subject)),
      evidence: { type, rounds: type !== given, named, convolution: library?.kind === "convolution", factor },
      weight: executedIf(/^(?:[FD]FMA|HFMA2|IDP)/),
      later: !isPlain && !isTuned,
      explains: isPlain ? ["busy-unit"] : [],
      replacesCode: isPlain,
    };
  },
};
