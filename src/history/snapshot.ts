import type { KernelTime, TimedKernel, TimedKernels } from "../compare/timed-kernel.js";
import { distinct, present } from "../support/collections.js";
import { memoised, slugify } from "../support/text.js";
import type { MeasuredDigest, StoredKernel, StoredSeries, WhyNotAdopted } from "./measurements.js";

export type MeasuredKernel = TimedKernel & { totalNs: number; stored: StoredKernel };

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

const namesOf = memoised((label) => ({ id: slugify(label, "_"), shortName: label.replace(/ #\d+$/, "") }));
const NO_METRICS = {};

// Spelt out, since a large project has tens of thousands of these, and spreading is several times slower.
function measuredKernel(stored: StoredKernel): MeasuredKernel {
  const { name, grid, block, label, problem = "", launches, timed, totalNs, metrics } = stored;
  const [minNs, maxNs, stepNs] = stored.rangeNs;
  const { id, shortName } = namesOf(label);
  const key = [name, grid, block, problem].join("\n");
  return {
    key,
    name,
    label,
    id,
    shortName,
    grid,
    block,
    setting: null,
    launches,
    timed,
    totalNs,
    minNs,
    maxNs,
    stepNs,
    metrics,
    stored,
  };
}

function inRun({ key, minNs, maxNs, stepNs, stored }: MeasuredKernel, run: number): KernelTime | null {
  const [totalNs, cycles, timed = stored.timed] = [stored.runNs[run], stored.runCycles?.[run], stored.runTimed?.[run]];
  return totalNs ? { key, minNs, maxNs, stepNs, totalNs, timed, metrics: cycles ? { cycles } : NO_METRICS } : null;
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
  if (kernels.length === 1) return kernels[0]?.key ?? "";
  return kernels
    .map(({ key }) => key)
    .sort()
    .join("\n\n");
}

export const namesIn = ({ kernels }: Appearance): string[] => distinct(kernels.map(({ name }) => name));

export function labelOf({ kernels }: Appearance): string {
  return kernels.map(({ label }) => label).join(" + ");
}

/** Null for a group, which has no one class or cause. */
export function soleKernel({ kernels }: Appearance): StoredKernel | null {
  return (kernels.length === 1 && kernels[0]?.stored) || null;
}
