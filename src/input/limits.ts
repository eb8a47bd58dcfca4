/** Far above real use; they keep a damaged or hostile file from taking the machine's memory. */
export const LIMITS = {
  lineLength: 4_000_000,
  columns: 50_000,
  launches: 20_000_000,
  /** So many in a row, each with its rows together, show that a file is not sorted by metric. */
  openLaunches: 100_000,
  processes: 100_000,
  kernels: 50_000,
  metricNames: 50_000,
  kernelNameLength: 65_536,
  allKernelNames: 32_000_000,
} as const;
