// All that pairing and verdicts need of kernels. Captures have it, and so does what history stores.
import type { Kernel } from "../model/kernel.js";
import type { Labelled } from "../profile/labels.js";

/** What one run measured of one kernel. */
export type KernelTime = Pick<
  Kernel,
  "key" | "timed" | "totalNs" | "minNs" | "maxNs" | "peaksLater" | "stepNs" | "metrics"
>;

export type LaunchedKernel = KernelTime & Pick<Kernel, "name" | "grid" | "block" | "setting" | "launches">;

export type TimedKernel = LaunchedKernel & Labelled;

/** The kernels of each run are in launch order. */
export interface TimedRuns<K extends KernelTime = KernelTime> {
  runs: { kernels: K[] }[];
}

/** One side of a comparison. */
export interface TimedKernels<K extends TimedKernel = TimedKernel> extends TimedRuns {
  kernels: K[];
}
