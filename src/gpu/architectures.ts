// The one table of what each compute capability holds, how fast it works, and what its counters mean.
import { remember } from "../support/collections.js";

export type NumberType = "FP64" | "FP32" | "TF32" | "BF16" | "FP16" | "FP8" | "FP6" | "FP4" | "INT8" | "INT4";
/** The instructions that drive tensor cores, oldest first. WMMA compiles to `mma.sync`. */
export type Mma = "mma.sync" | "wgmma" | "tcgen05";

/** The limits on occupancy. */
export interface Architecture {
  cc: string;
  warps: number;
  blocks: number;
  registers: number;
  registersPerThread: number;
  threadsPerBlock: number;
  /** Registers are handed out in multiples of this: per block on 1.x, per warp since. */
  registerUnit: number;
  /** Warps are given registers in multiples of this. */
  warpUnit: number;
  sharedBytes: number;
  sharedPerBlock: number;
  sharedUnit: number;
  /** Shared memory that the driver takes from each block. */
  sharedReserved: number;
}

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
  integrated?: true;
  /** Each wave of blocks starts, waits for one trip to memory and ends. */
  waveNs: number;
  /** Every kernel's SMs idle this long while it starts and drains. */
  rampNs: number;
  /** FP32 operations that one SM does in a cycle, off the tensor cores. */
  fp32PerCycle: number;
  /** It runs FP64 at half of FP32's rate. Others run it at 1/32 or less. */
  fastFp64?: true;
  /** The bytes that a thread can load at once. */
  widestLoad: number;
  /** It has `cp.async`, which copies to shared memory without waiting. */
  copiesAhead: boolean;
  /** Some half2 arithmetic, and moves of constants, run on the tensor pipe and count towards its load. */
  halfOnTensorPipe: boolean;
  /** It is also sold as GeForce, where sums in FP32 run at half the rate. */
  hasGeForce?: true;
  /** When the tensor pipe's counter reads half: unless its name ends in `_v2`, or for a GeForce's sums in FP32. */
  pipeReadsHalf?: "without-v2" | "on-geforce";
  tensor: TensorCores | null;
  /** The names of its plain boards, since a trace names the GPU but not its compute capability. */
  boards?: RegExp;
}

// biome-ignore format: a table
export const OPERAND_BYTES: Record<NumberType, number> = {
  FP64: 8, FP32: 4, TF32: 4, BF16: 2, FP16: 2, FP8: 1, FP6: 1, INT8: 1, FP4: 0.5, INT4: 0.5,
};
/** Each type's rate against FP16's. */
const RATES: Partial<Record<NumberType, number>> = { TF32: 0.5, BF16: 1, FP8: 2, FP6: 2, INT8: 2, FP4: 4, INT4: 4 };
const SYNC_SHARES: Record<Mma, number> = { "mma.sync": 1, wgmma: 2 / 3, tcgen05: 1 / 4 };

function cores(FP16: number, others: string, usualShare: number, newest: Mma = "mma.sync", FP64 = 0): TensorCores {
  const rates = Object.entries(RATES).filter(([type]) => others.includes(type));
  const perCycle = { ...Object.fromEntries(rates.map(([type, rate]) => [type, rate * FP16])), FP16 };
  return { perCycle: { ...perCycle, ...(FP64 > 0 && { FP64 }) }, newest, syncShare: SYNC_SHARES[newest], usualShare };
}

type Row = [
  ccs: string,
  warps: number,
  blocks: number,
  registers: number,
  perThread: number,
  registerUnit: number,
  warpUnit: number,
  sharedKiB: number,
  sharedUnit: number,
  traits?: Partial<Chip>,
];

// Limits: for 5.0 and later, the occupancy calculator of Nsight Compute 2026.1 and cuda_occupancy.h of CUDA 13.0.
// For earlier ones, the limits NVIDIA published with those GPUs. docs/occupancy.md says how each was checked.
// Tensor cores: for 9.0, the rates and the share of `mma.sync` are ncu's own `peak_sustained`, and the usual share is that of
// the twins in the tensor set. The others are assumed, and checked against no capture, so a capture's own peaks come first.
// `halfOnTensorPipe` is set for the chips that have `sm__inst_executed_pipe_tensor_op_hmma_type_hfma2`.
// biome-ignore format: a table
const ROWS: Row[] = [
  ["1.0 1.1",   24,  8,   8192, 124, 256, 2,  16, 512],
  ["1.2 1.3",   32,  8,  16384, 124, 512, 2,  16, 512],
  ["2.0 2.1",   48,  8,  32768,  63,  64, 2,  48, 128],
  ["3.0",       64, 16,  65536,  63, 256, 4,  48, 256],
  ["3.2 3.5",   64, 16,  65536, 255, 256, 4,  48, 256],
  ["3.7",       64, 16, 131072, 255, 256, 4, 112, 256],
  ["5.0",       64, 32,  65536, 255, 256, 4,  64, 256],
  ["5.2",       64, 32,  65536, 255, 256, 4,  96, 256],
  ["5.3 6.2",   64, 32,  65536, 255, 256, 4,  64, 256, { integrated: true }],
  ["6.0",       64, 32,  65536, 255, 256, 2,  64, 256, { fastFp64: true, boards: /\bP100\b/ }],
  ["6.1",       64, 32,  65536, 255, 256, 4,  96, 256, { boards: /\bGeForce GTX 10[5-8]0\b/ }],
  ["7.0",       64, 32,  65536, 255, 256, 4,  96, 256, { tensor: cores(1024, "", 0.75), fastFp64: true, boards: /\bV100S?\b/ }],
  ["7.2",       64, 32,  65536, 255, 256, 4,  96, 256, { tensor: cores(1024, "INT8 INT4", 0.75), integrated: true }],
  ["7.5",       32, 16,  65536, 255, 256, 4,  64, 256, { tensor: cores(1024, "INT8 INT4", 0.75),
    hasGeForce: true, boards: /\bGeForce RTX 20[6-8]0\b|\bGeForce GTX 16[56]0\b|\bTesla T4\b|\bQuadro RTX\b/ }],
  ["8.0",       64, 32,  65536, 255, 256, 4, 164, 128, { tensor: cores(2048, "BF16 TF32 INT8 INT4", 0.75, "mma.sync", 128),
    fastFp64: true, halfOnTensorPipe: true, boards: /\b(?:A100|A800|A30)\b/ }],
  ["8.6",       48, 16,  65536, 255, 256, 4, 100, 128, { tensor: cores(1024, "BF16 TF32 INT8 INT4", 0.8),
    hasGeForce: true, pipeReadsHalf: "on-geforce", boards: /\bGeForce RTX 30[5-9]0\b|\bRTX A[2456]000\b|\bNVIDIA A(?:10G?|40)$/ }],
  ["8.7",       48, 16,  65536, 255, 256, 4, 164, 128, { tensor: cores(2048, "BF16 TF32 INT8 INT4", 0.75), integrated: true }],
  ["8.9",       48, 24,  65536, 255, 256, 4, 100, 128, { tensor: cores(1024, "BF16 TF32 INT8 INT4 FP8", 0.8),
    hasGeForce: true, pipeReadsHalf: "without-v2", boards: /\bGeForce RTX 40[5-9]0\b|\bNVIDIA L(?:4|40S?)$|\bAda Generation\b/ }],
  ["9.0",       64, 32,  65536, 255, 256, 4, 228, 128, { tensor: cores(4096, "BF16 TF32 INT8 FP8", 0.66, "wgmma", 256),
    fastFp64: true, halfOnTensorPipe: true, boards: /\b(?:H100|H200|H800|GH200)\b/ }],
  ["10.0",      64, 32,  65536, 255, 256, 4, 228, 128, { tensor: cores(8192, "BF16 TF32 INT8 FP8 FP6 FP4", 0.6, "tcgen05", 128),
    fastFp64: true }],
  ["10.1 11.0", 48, 24,  65536, 255, 256, 4, 228, 128, { tensor: cores(8192, "BF16 TF32 FP8 FP6", 0.6, "tcgen05"), integrated: true }],
  ["10.3",      64, 32,  65536, 255, 256, 4, 228, 128, { tensor: cores(8192, "BF16 TF32 FP8 FP6", 0.6, "tcgen05") }],
  ["12.0",      48, 24,  65536, 255, 256, 4, 100, 128, { tensor: cores(1024, "BF16 TF32 INT8 FP8 FP6 FP4", 0.8),
    hasGeForce: true, boards: /\bGeForce RTX 50[5-9]0\b/ }],
  ["12.1",      48, 24,  65536, 255, 256, 4, 100, 128, { tensor: cores(1024, "BF16 TF32 INT8 FP8 FP6 FP4", 0.8), integrated: true }],
];

export const ARCHITECTURES = new Map<string, Architecture>(
  ROWS.flatMap(([ccs, warps, blocks, registers, registersPerThread, registerUnit, warpUnit, sharedKiB, sharedUnit]) =>
    ccs.split(" ").map((cc): [string, Architecture] => [
      cc,
      {
        cc,
        warps,
        blocks,
        registers,
        registersPerThread,
        threadsPerBlock: Number(cc) < 2 ? 512 : 1024,
        registerUnit,
        warpUnit,
        sharedBytes: sharedKiB * 1024,
        sharedPerBlock: (Number(cc) < 7 ? Math.min(48, sharedKiB) : sharedKiB) * 1024,
        sharedUnit,
        sharedReserved: Number(cc) >= 8 ? 1024 : 0,
      },
    ]),
  ),
);

const traitsOf = (row: Row | undefined): Partial<Chip> | undefined => row?.[9];
const CHIPS = new Map<string | null, Chip>();

export function chipOf(cc: string | null): Chip {
  return remember(CHIPS, cc, () => ({
    // Both are fitted on the H100 and H200 captures of the labelled kernels, and assumed for other chips.
    waveNs: 650,
    rampNs: 3000,
    fp32PerCycle: Number(cc) > 8 ? 256 : 128,
    widestLoad: Number(cc) >= 10 ? 32 : 16,
    copiesAhead: Number(cc) >= 8,
    // An unnamed chip may be one that has it.
    halfOnTensorPipe: !cc,
    tensor: null,
    ...traitsOf(ROWS.find(([ccs]) => ccs.split(" ").includes(cc ?? ""))),
  }));
}

/** Turing's small chips have the compute capability of those with tensor cores. */
const SMALL_TURING = { cc: "7.5", boards: /\bGTX 16\d0\b|\bT(?:[456]\d0|1[02]00|2000)\b|\bMX[45]50\b/ };

export function chipOfBoard(cc: string | null, board: string | null): Chip {
  return cc === SMALL_TURING.cc && SMALL_TURING.boards.test(board ?? "") ? { ...chipOf(cc), tensor: null } : chipOf(cc);
}

export const mayLackTensorCores = (cc: string | null, board: string | null): boolean =>
  cc === SMALL_TURING.cc && !board;

/** Empty for a GPU that is not listed. The newest match holds, since an RTX A6000 may also be called a Quadro RTX. */
export function capabilityOfGpu(name: string): string {
  return ROWS.findLast((row) => traitsOf(row)?.boards?.test(name))?.[0] ?? "";
}

/** `8.9`, also from `8,9`, `89` and `sm_89`. Undefined for anything else. */
export function normalCapability(text: string): string | undefined {
  const spelled = text
    .trim()
    .replace(/^(?:sm_?|cc ?)/i, "")
    .replace(/[af]$/, "")
    .replace(",", ".");
  if (/^\d{1,2}\.\d$/.test(spelled)) return spelled;
  if (/^(?:\d|1[0-2])$/.test(spelled) && !/^sm/i.test(text)) return `${spelled}.0`;
  return /^\d{2,3}$/.test(spelled) ? `${spelled.slice(0, -1)}.${spelled.slice(-1)}` : undefined;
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
  const { tensor, hasGeForce } = chipOfBoard(cc, board);
  const peak = tensor?.perCycle[type];
  if (peak === undefined) return undefined;
  if (SLOWED.quarter.test(board ?? "")) return type === "FP64" ? undefined : peak / 4;
  if (sumsInFp16 || !SUMMED_IN_FP32.includes(type)) return peak;
  if (board === null) return hasGeForce ? undefined : peak;
  return SLOWED.wideSums.test(board) ? peak / 2 : peak;
}
