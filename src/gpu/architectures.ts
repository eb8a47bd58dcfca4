// Sources: for 5.0 and later, the occupancy calculator of Nsight Compute 2026.1 and cuda_occupancy.h of CUDA 13.0.
// For earlier ones, the limits NVIDIA published with those GPUs. docs/occupancy.md says how each was checked.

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
];

// biome-ignore format: a table
const ROWS: Row[] = [
  ["1.0 1.1",           24,  8,   8192, 124, 256, 2,  16, 512],
  ["1.2 1.3",           32,  8,  16384, 124, 512, 2,  16, 512],
  ["2.0 2.1",           48,  8,  32768,  63,  64, 2,  48, 128],
  ["3.0",               64, 16,  65536,  63, 256, 4,  48, 256],
  ["3.2 3.5",           64, 16,  65536, 255, 256, 4,  48, 256],
  ["3.7",               64, 16, 131072, 255, 256, 4, 112, 256],
  ["5.0 5.3 6.2",       64, 32,  65536, 255, 256, 4,  64, 256],
  ["5.2 6.1 7.0 7.2",   64, 32,  65536, 255, 256, 4,  96, 256],
  ["6.0",               64, 32,  65536, 255, 256, 2,  64, 256],
  ["7.5",               32, 16,  65536, 255, 256, 4,  64, 256],
  ["8.0",               64, 32,  65536, 255, 256, 4, 164, 128],
  ["8.6",               48, 16,  65536, 255, 256, 4, 100, 128],
  ["8.7",               48, 16,  65536, 255, 256, 4, 164, 128],
  ["8.9 12.0 12.1",     48, 24,  65536, 255, 256, 4, 100, 128],
  ["9.0 10.0 10.3",     64, 32,  65536, 255, 256, 4, 228, 128],
  ["10.1 11.0",         48, 24,  65536, 255, 256, 4, 228, 128],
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
