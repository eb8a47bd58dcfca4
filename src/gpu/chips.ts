// How fast each architecture works, and what its counters mean. Its limits on occupancy are in architectures.ts.
import { remember } from "../support/collections.js";

export type NumberType = "FP64" | "FP32" | "TF32" | "BF16" | "FP16" | "FP8" | "FP6" | "FP4" | "INT8" | "INT4";
/** The instructions that drive tensor cores, oldest first. WMMA compiles to `mma.sync`. */
export type Mma = "mma.sync" | "wgmma" | "tcgen05";

export interface TensorCores {
  /** Dense operations that one SM does in a cycle, by the type of the operands. A multiply-add is two. */
  perCycle: Partial<Record<NumberType, number>> & { FP16: number };
  newest: Mma;
  /** The share of the peak that `mma.sync` has when its pipe is full. */
  syncShare: number;
  /** The share of the peak that a plain, well-tiled and pipelined product reaches with the newest instructions. */
  usualShare: number;
}

export interface Chip {
  /** Jetson and DGX Spark share the CPU's memory, and most have no counters for it. */
  integrated: boolean;
  /** Each wave of blocks starts, waits for one trip to memory and ends. */
  waveNs: number;
  /** Every kernel's SMs idle this long while it starts and drains. */
  rampNs: number;
  /** FP32 operations that one SM does in a cycle, off the tensor cores. */
  fp32PerCycle: number;
  /** It runs FP64 at half of FP32's rate. Others run it at 1/32 or less. */
  fastFp64: boolean;
  /** The bytes that a thread can load at once. */
  widestLoad: number;
  /** It has `cp.async`, which copies to shared memory without waiting. */
  copiesAhead: boolean;
  /** Some half2 arithmetic, and moves of constants, run on the tensor pipe and count towards its load. */
  halfOnTensorPipe: boolean;
  /** It is also sold as GeForce, where sums in FP32 run at half the rate. */
  hasGeForce: boolean;
  /** When the tensor pipe's counter reads half: unless its name ends in `_v2`, or for a GeForce's sums in FP32. */
  pipeReadsHalf: "without-v2" | "on-geforce" | null;
  tensor: TensorCores | null;
}

type Row = [ccs: string, fp16: number, others: string, fp64: number, newest: Mma, syncShare: number, usual: number];

// For 9.0, the rates and the share of `mma.sync` are ncu's own `peak_sustained`, and the usual share is that of the twins
// in the tensor set. The other rows are assumed, and checked against no capture, so a capture's own peaks come first.
// biome-ignore format: a table
const TENSOR_ROWS: Row[] = [
  ["7.0",       1024, "",                           0, "mma.sync", 1,     0.75],
  ["7.2 7.5",   1024, "INT8 INT4",                  0, "mma.sync", 1,     0.75],
  ["8.0",       2048, "BF16 TF32 INT8 INT4",      128, "mma.sync", 1,     0.75],
  ["8.6",       1024, "BF16 TF32 INT8 INT4",        0, "mma.sync", 1,     0.8],
  ["8.7",       2048, "BF16 TF32 INT8 INT4",        0, "mma.sync", 1,     0.75],
  ["8.9",       1024, "BF16 TF32 INT8 INT4 FP8",    0, "mma.sync", 1,     0.8],
  ["9.0",       4096, "BF16 TF32 INT8 FP8",       256, "wgmma",    2 / 3, 0.66],
  ["10.0",      8192, "BF16 TF32 INT8 FP8 FP6 FP4", 128, "tcgen05", 1 / 4, 0.6],
  ["10.1 10.3 11.0", 8192, "BF16 TF32 FP8 FP6",     0, "tcgen05",  1 / 4, 0.6],
  ["12.0 12.1", 1024, "BF16 TF32 INT8 FP8 FP6 FP4", 0, "mma.sync", 1,     0.8],
];

// biome-ignore format: a table
export const OPERAND_BYTES: Record<NumberType, number> = {
  FP64: 8, FP32: 4, TF32: 4, BF16: 2, FP16: 2, FP8: 1, FP6: 1, INT8: 1, FP4: 0.5, INT4: 0.5,
};
/** Each type's rate against FP16's. */
const RATES: Partial<Record<NumberType, number>> = { TF32: 0.5, BF16: 1, FP8: 2, FP6: 2, INT8: 2, FP4: 4, INT4: 4 };
const INTEGRATED = ["5.3", "6.2", "7.2", "8.7", "10.1", "11.0", "12.1"];
/** Fitted on the H100 and H200 captures of the labelled kernels, and assumed for other chips. */
const HOPPER_TIMES = { waveNs: 650, rampNs: 3000 };

function tensorCores([, FP16, others, FP64, newest, syncShare, usualShare]: Row): TensorCores {
  const rates = Object.entries(RATES).filter(([type]) => others.includes(type));
  const perCycle = Object.fromEntries(rates.map(([type, rate]) => [type, rate * FP16]));
  return { perCycle: { ...perCycle, FP16, ...(FP64 > 0 && { FP64 }) }, newest, syncShare, usualShare };
}

function describe(cc: string): Chip {
  const row = TENSOR_ROWS.find(([ccs]) => ccs.split(" ").includes(cc));
  return {
    ...HOPPER_TIMES,
    integrated: INTEGRATED.includes(cc),
    fp32PerCycle: Number(cc) > 8 ? 256 : 128,
    fastFp64: ["6.0", "7.0", "8.0", "9.0", "10.0"].includes(cc),
    widestLoad: Number(cc) >= 10 ? 32 : 16,
    copiesAhead: Number(cc) >= 8,
    // These have `sm__inst_executed_pipe_tensor_op_hmma_type_hfma2`. An unnamed chip may be one of them.
    halfOnTensorPipe: ["8.0", "9.0", ""].includes(cc),
    hasGeForce: ["7.5", "8.6", "8.9", "12.0"].includes(cc),
    pipeReadsHalf: cc === "8.9" ? "without-v2" : cc === "8.6" ? "on-geforce" : null,
    tensor: row ? tensorCores(row) : null,
  };
}

const CHIPS = new Map<string, Chip>();

export function chipOf(cc: string | null): Chip {
  return remember(CHIPS, cc ?? "", () => describe(cc ?? ""));
}

/** Assumed: these boards run sums in FP32 at half their chip's rate, and this one all at a quarter. */
const SLOWED = { wideSums: /geforce|\b(?:L40|L20|L2|GB10)\b/i, quarter: /\bH20\b/ };
const SUMMED_IN_FP32: NumberType[] = ["TF32", "BF16", "FP16", "FP8", "FP6"];

/** Whether the board is known to run at its chip's rate, whatever the type of the sums. */
export function isFullRate(cc: string | null, board: string | null): boolean {
  return tensorPeak(cc, board, "FP16") === chipOf(cc).tensor?.perCycle.FP16;
}

/** One SM's dense operations in a cycle on this board; undefined where the chip and the name do not settle it. */
export function tensorPeak(
  cc: string | null,
  board: string | null,
  type: NumberType,
  sumsInFp16 = false,
): number | undefined {
  const { tensor, hasGeForce } = chipOf(cc);
  const peak = tensor?.perCycle[type];
  if (peak === undefined) return undefined;
  if (SLOWED.quarter.test(board ?? "")) return type === "FP64" ? undefined : peak / 4;
  if (sumsInFp16 || !SUMMED_IN_FP32.includes(type)) return peak;
  if (board === null) return hasGeForce ? undefined : peak;
  return SLOWED.wideSums.test(board) ? peak / 2 : peak;
}
