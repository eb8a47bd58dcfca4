import type { KernelTime, TimedKernel, TimedKernels } from "../compare/timed-kernel.js";
import { present } from "../support/collections.js";
import { slugify } from "../support/text.js";
import type { MeasuredDigest, StoredKernel, StoredSeries, WhyNotAdopted } from "./measurements.js";

export type MeasuredKernel = StoredKernel & TimedKernel;

/** One build on one workload in one digest. Its kernels are in the order of `stored.kernels`. */
export interface Snapshot extends TimedKernels<MeasuredKernel> {
  digest: MeasuredDigest;
  stored: StoredSeries;
  whyNotAdopted: WhyNotAdopted | null;
}

/** A kernel in one snapshot, or several that count as one. */
export interface Appearance {
  snapshot: Snapshot;
  kernels: MeasuredKernel[];
}

function measuredKernel(stored: StoredKernel): MeasuredKernel {
  const { name, grid, block, label, problem = "" } = stored;
  const [minNs, maxNs, stepNs] = stored.rangeNs;
  return {
    ...stored,
    ...{ key: `${name}\n${grid}\n${block}\n${problem}`, setting: null, minNs, maxNs, stepNs },
    ...{ id: slugify(label, "_"), shortName: label.replace(/ #\d+$/, "") },
  };
}

function inRun(kernel: MeasuredKernel, run: number): KernelTime | null {
  const { key, minNs, maxNs, stepNs, runNs, runCycles, runTimed } = kernel;
  const [totalNs, cycles, timed = kernel.timed] = [runNs[run], runCycles?.[run], runTimed?.[run]];
  return totalNs ? { key, minNs, maxNs, stepNs, totalNs, timed, metrics: cycles ? { cycles } : {} } : null;
}

export function snapshotOf(digest: MeasuredDigest, stored: StoredSeries): Snapshot {
  const kernels = stored.kernels.map(measuredKernel);
  const runs = stored.runs.map((_, run) => ({ kernels: present(kernels.map((kernel) => inRun(kernel, run))) }));
  return { digest, stored, whyNotAdopted: stored.apart, kernels, runs };
}

export function kernelsAt({ kernels }: Snapshot, places: number[]): MeasuredKernel[] {
  return present(places.map((place) => kernels[place]));
}

/** Equal for the same kernels in any order, in any snapshot. */
export function keyOf(kernels: KernelTime[]): string {
  return kernels
    .map(({ key }) => key)
    .sort()
    .join("\n\n");
}

export function labelOf({ kernels }: Appearance): string {
  return kernels.map(({ label }) => label).join(" + ");
}

/** Null for a group, which has no one class or cause. */
export function soleKernel({ kernels: [kernel, second] }: Appearance): MeasuredKernel | null {
  return (!second && kernel) || null;
}
