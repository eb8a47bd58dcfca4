// How fast each architecture works, and what its counters mean. Its limits on occupancy are in architectures.ts.

export interface Chip {
  /** Jetson and DGX Spark share the CPU's memory, and most have no counters for it. */
  integrated: boolean;
  /** Each wave of blocks starts, waits for one trip to memory and ends. */
  waveNs: number;
  /** Every kernel's SMs idle this long while it starts and drains. */
  rampNs: number;
}

const INTEGRATED = ["5.3", "6.2", "7.2", "8.7", "10.1", "11.0", "12.1"];
/** Fitted on the H100 and H200 captures of the labelled kernels, and assumed for other chips. */
const HOPPER_TIMES = { waveNs: 650, rampNs: 3000 };

export function chipOf(cc: string | null): Chip {
  return { integrated: INTEGRATED.includes(cc ?? ""), ...HOPPER_TIMES };
}
