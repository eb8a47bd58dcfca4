// A launch that finds the caches or the clocks cold says nothing about its setting.
import type { Kernel, KernelId } from "../../model/kernel.js";
import { groupBy, highest } from "../../support/collections.js";
import type { KernelTime } from "../timed-kernel.js";
import { familyOf } from "./tuned-kernel.js";

/** What each run measured under one setting, with each cold launch counted as a usual one. */
export interface Timings {
  runs: { kernels: KernelTime[] }[];
  /** The duration of each kernel's coldest launch. */
  coldNs: Map<KernelId, number>;
}

/** Launches that do the same work repeat within this factor. */
const LEAST_FACTOR = 1.25;
/** The slowest launch must lie this many times further from the others' mean than the fastest does. */
const LEAST_DISTANCES = 5;
/** Where most settings have one long launch, it is part of the work. A cold one then stands out this much more. */
const LEAST_FACTOR_OVER_USUAL = 3;

/** The slowest launch over the mean of the others, if it alone lies apart; otherwise 1. */
function excessOf({ timed, totalNs, minNs, maxNs }: KernelTime): number {
  if (timed < 2 || !totalNs || !minNs || !maxNs) return 1;
  const others = (totalNs - maxNs) / (timed - 1);
  return maxNs > LEAST_FACTOR * others && maxNs - others > LEAST_DISTANCES * (others - minNs) ? maxNs / others : 1;
}

function withSlowestAt(kernel: KernelTime, maxNs: number): KernelTime {
  const { metrics } = kernel;
  const totalNs = (kernel.totalNs ?? 0) - (kernel.maxNs ?? 0) + maxNs;
  const cycles = metrics.cycles && (metrics.cycles * totalNs) / (kernel.totalNs ?? 1);
  return { ...kernel, totalNs, maxNs, metrics: cycles ? { ...metrics, cycles } : metrics };
}

/** Takes the kernels of each run of each setting, since only the other settings show what is usual. */
export function withoutColdLaunches(settings: Kernel[][][]): Timings[] {
  const usual = new Map(
    [...groupBy(settings.flat(2), ({ name }) => familyOf(name))].map(([family, same]) => [
      family,
      same.map(excessOf).sort((a, b) => a - b)[(same.length - 1) >> 1] ?? 1,
    ]),
  );
  return settings.map((runs) => {
    const coldNs = new Map<KernelId, number>();
    const warmed = (kernel: Kernel): KernelTime => {
      const [excess, allowed = 1, maxNs] = [excessOf(kernel), usual.get(familyOf(kernel.name)), kernel.maxNs ?? 0];
      if (excess <= (allowed > 1 ? LEAST_FACTOR_OVER_USUAL * allowed : 1)) return kernel;
      coldNs.set(kernel.key, highest(coldNs.get(kernel.key), maxNs) ?? maxNs);
      return withSlowestAt(kernel, (maxNs * allowed) / excess);
    };
    return { runs: runs.map((kernels) => ({ kernels: kernels.map(warmed) })), coldNs };
  });
}
