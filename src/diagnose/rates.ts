import { chipOf, isFullRate, type NumberType, OPERAND_BYTES, tensorPeak } from "../gpu/architectures.js";
import { type Metrics, TENSOR_OPERATIONS } from "../gpu/metrics.js";
import { libraryName } from "../identity/library-name.js";
import type { Figure } from "../model/figure.js";
import { countedNs, dramBytes, type Kernel } from "../model/kernel.js";
import { rankBy } from "../support/collections.js";
import { PASSES_DIFFER } from "./levels.js";
import { fillsTensorPipe, overElapsedCycles, SLOWED_BOARD } from "./loads.js";
import type { Residency } from "./residency.js";
import { arrayWidths, namedType } from "./signs/element-types.js";

/** How fast a kernel runs, against this GPU's peaks at the clock that it ran at. Null is unknown. */
export interface Rates {
  /** The type of its main kind of arithmetic, which the operations count. A multiply-add is two. */
  arithmetic: NumberType | null;
  onTensorCores: boolean;
  /** Of one launch, with any padding of its tiles. */
  operations: number | null;
  /** No counter has the operations, so they are a pipe's load times its peak. */
  estimated: boolean;
  operationsPerSecond: number | null;
  peakOperationsPerSecond: number | null;
  operationsPercent: number | null;
  /** Read from and written to DRAM. */
  bytesPerSecond: number | null;
  peakBytesPerSecond: number | null;
  bytesPercent: number | null;
}

interface Work {
  type: NumberType;
  onTensorCores: boolean;
  operations: number;
  /** Of the whole GPU, in a cycle. */
  peak: number | undefined;
  estimated?: true;
}

/** A details page quotes whole percents, which from here on are within a twentieth. */
const LEAST_QUOTED = 10;

function tensorWork({ metrics, gpu }: Kernel, { cc, sms }: Residency): Work | undefined {
  const [main] = rankBy(TENSOR_OPERATIONS, ({ id }) => metrics[id]);
  const operations = main && metrics[main.id];
  if (!operations) return undefined;
  const isMostly = (part = 0): boolean => part > operations / 2;
  const sumsInFp16 = isMostly(metrics.halfSumOperations);
  const listed = tensorPeak(cc, gpu, main.type, sumsInFp16);
  const [assumed, own] = [listed && sms ? listed * sms : undefined, metrics[main.peakId]];
  // The capture's own peak is that of sums in FP32, and may be the chip's where the board is slower.
  const isSlowed = listed !== chipOf(cc).tensor?.perCycle[main.type];
  const dense = !own || sumsInFp16 ? assumed : isSlowed ? Math.min(own, assumed ?? own) : own;
  const peak = dense && dense * (isMostly(metrics.sparseOperations) ? 2 : 1);
  return { type: main.type, onTensorCores: true, operations, peak };
}

function workAt(percent: number, peak: number, cycles: number): Pick<Work, "operations" | "peak" | "estimated"> {
  return { operations: (percent / 100) * peak * cycles, peak, estimated: true };
}

/** A full pipe does its peak, with the GPU's newest instructions and where the type of the sums changes nothing. */
function workByLoad({ name, metrics, gpu }: Kernel, { cc, sms }: Residency, cycles: number): Work | undefined {
  const { tensor: cores, pipeReadsHalf } = chipOf(cc);
  const { tensor, adaTensor, asyncMma, fp64Tensor } = overElapsedCycles(metrics);
  const type = fp64Tensor ? "FP64" : namedType(name);
  const load = pipeReadsHalf === "without-v2" ? adaTensor : tensor;
  const peak = type && isFullRate(cc, gpu) && tensorPeak(cc, gpu, type);
  if (!load || !peak || !sms || !cycles || !(asyncMma || fp64Tensor || cores?.newest === "mma.sync")) return undefined;
  // Beside narrower arrays, a wider one may hold only the output.
  const isNarrowest =
    libraryName(name) || !arrayWidths(name).some((width) => (width ?? 0) < Math.min(2, OPERAND_BYTES[type]));
  return isNarrowest ? { type, onTensorCores: true, ...workAt(load, peak * sms, cycles) } : undefined;
}

function quotedWork(
  { fp32Reached = 0, fp64Reached = 0 }: Metrics,
  { cc, sms }: Residency,
  cycles: number,
): Work | undefined {
  const { fp32PerCycle, fastFp64, tensor } = chipOf(cc);
  const [type, percent, perCycle] =
    fastFp64 && fp64Reached > 2 * fp32Reached
      ? (["FP64", fp64Reached, fp32PerCycle / 2] as const)
      : (["FP32", fp32Reached, fp32PerCycle] as const);
  // Chips from before the tensor cores have other peaks.
  if (percent < LEAST_QUOTED || !sms || !cycles || !tensor) return undefined;
  return { type, onTensorCores: false, ...workAt(percent, perCycle * sms, cycles) };
}

function scalarWork(metrics: Metrics, cycles: number): Work | undefined {
  const count = (add = 0, multiply = 0, fused = 0): number => add + multiply + 2 * fused;
  const paired = 2 * count(metrics.fadd2Rate, metrics.fmul2Rate, metrics.ffma2Rate);
  const single = count(metrics.faddRate, metrics.fmulRate, metrics.ffmaRate);
  // Widening a half to FP32 is counted as a half2 addition, and an FP32 instruction then uses it.
  const halfAdds = Math.max(0, (metrics.haddRate ?? 0) - single);
  // The compiler also uses half2 instructions to move constants, which leaves the FP16 pipe itself idle.
  const half = metrics.fp16 ? 2 * count(halfAdds, metrics.hmulRate, metrics.hfmaRate) * cycles : 0;
  const kinds: [NumberType, number, number | undefined][] = [
    ["FP32", (single + paired) * cycles || count(metrics.fadd, metrics.fmul, metrics.ffma), metrics.ffmaPeak],
    ["FP64", count(metrics.daddRate, metrics.dmulRate, metrics.dfmaRate) * cycles, metrics.dfmaPeak],
    ["FP16", half, metrics.hfmaPeak && 2 * metrics.hfmaPeak],
  ];
  const [type, operations, fused] = kinds.reduce((main, kind) => (kind[1] > main[1] ? kind : main));
  // Where no counter has the half-precision work, the rest is not the main kind.
  const isMain = metrics.hfmaRate !== undefined || (metrics.fp16 ?? 0) <= (metrics.fp32 ?? 0) / 2;
  return operations > 0 && isMain ? { type, onTensorCores: false, operations, peak: fused && 2 * fused } : undefined;
}

export function ratesOf(kernel: Kernel, residency: Residency): Rates {
  const { metrics } = kernel;
  const seconds = (countedNs(kernel) ?? 0) / 1e9;
  const clock = metrics.clock ?? (metrics.cycles && seconds ? metrics.cycles / seconds : 0);
  const isOnTensorCores =
    (metrics.tensor ?? metrics.adaTensor) === undefined
      ? libraryName(kernel.name)?.math === "tensor"
      : fillsTensorPipe(metrics, residency.cc);
  const cycles = clock * seconds;
  const work =
    tensorWork(kernel, residency) ??
    (isOnTensorCores
      ? workByLoad(kernel, residency, cycles)
      : (scalarWork(metrics, cycles) ?? quotedWork(metrics, residency, cycles)));
  const operationsPerSecond = work && seconds ? work.operations / seconds : null;
  const peak = (work?.peak ?? 0) * clock;
  const percent = operationsPerSecond && peak ? (100 * operationsPerSecond) / peak : Number.POSITIVE_INFINITY;
  // A rate above the peak, or far above the load of a pipe whose counter is right, shows that the peak is another.
  const pipe = work?.onTensorCores && !chipOf(residency.cc).pipeReadsHalf ? metrics.tensor : undefined;
  const hasPeak = percent <= Math.min(100 * PASSES_DIFFER, SLOWED_BOARD * (pipe || 100));
  const bytes = dramBytes(kernel);
  const bytesPerSecond = metrics.dramRate ?? (bytes !== undefined && seconds ? bytes / seconds : null);
  const peakBytesPerSecond = (metrics.dramPeak ?? 0) * (metrics.dramClock ?? 0) || null;
  const bytesPercent = peakBytesPerSecond ? (100 * (bytesPerSecond ?? 0)) / peakBytesPerSecond : metrics.dram;
  return {
    arithmetic: work?.type ?? null,
    onTensorCores: work?.onTensorCores ?? isOnTensorCores,
    operations: work ? Math.round(work.operations) : null,
    estimated: work?.estimated ?? false,
    operationsPerSecond,
    peakOperationsPerSecond: hasPeak ? peak : null,
    operationsPercent: hasPeak ? percent : null,
    bytesPerSecond,
    peakBytesPerSecond,
    bytesPercent: bytesPerSecond === null ? null : (bytesPercent ?? null),
  };
}

/** Operations a second as people quote them, such as 549.1 TFLOP/s or 1,203 TOP/s. */
export function operationRate(perSecond: number | null, type: NumberType | null): Figure {
  const [scale, prefix] = (perSecond ?? 0) < 1e12 ? [1e9, "G"] : [1e12, "T"];
  const unit = `${prefix}${type?.startsWith("INT") ? "OP" : "FLOP"}/s`;
  return { value: perSecond === null ? null : perSecond / scale, kind: "ratio", unit };
}

/** The rates under the names that notes cite them by. */
export function rateFigures(rates: Rates) {
  return {
    operationRate: operationRate(rates.operationsPerSecond, rates.arithmetic),
    peakOperationRate: operationRate(rates.peakOperationsPerSecond, rates.arithmetic),
    operationsPercent: { value: rates.operationsPercent, kind: "percent" },
    arithmetic: { value: rates.arithmetic, kind: "code" },
    byteRate: { value: rates.bytesPerSecond, kind: "byteRate" },
    peakByteRate: { value: rates.peakBytesPerSecond, kind: "byteRate" },
    bytesPercent: { value: rates.bytesPercent, kind: "percent" },
  } satisfies Record<string, Figure>;
}

/** A kernel's place on the roofline of the type that it mostly computes in. Rates are per second. */
export interface RooflinePoint {
  precision: NumberType;
  flops: number;
  flopsPerByte: number;
  peakFlops: number;
  peakBandwidth: number;
}

export function rooflinePoint(rates: Rates): RooflinePoint | null {
  const { arithmetic: precision, operationsPerSecond: flops, bytesPerSecond } = rates;
  const { peakOperationsPerSecond: peakFlops, peakBytesPerSecond: peakBandwidth } = rates;
  if (!precision || !flops || !bytesPerSecond || !peakFlops || !peakBandwidth) return null;
  return { precision, flops, flopsPerByte: flops / bytesPerSecond, peakFlops, peakBandwidth };
}
