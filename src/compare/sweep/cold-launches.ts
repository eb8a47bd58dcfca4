// A launch that finds the caches or the clocks cold says nothing about its setting.
import type { Kernel, KernelId } from "../../model/kernel.js";
import { groupBy, highest } from "../../support/collections.js";
import { lowerMedian } from "../../support/outliers.js";
import { excessOf } from "../long-launch.js";
import type { KernelTime } from "../timed-kernel.js";
import { familyOf } from "./followed-kernels.js";

/** What each run measured under one setting, with each cold launch counted as a usual one. */
export interface Timings {
  runs: { kernels: KernelTime[] }[];
  /** The duration of each kernel's coldest launch. */
  coldNs: Map<KernelId, number>;
}

/** Where most settings have one long launch, it is part of the work. A cold one then stands out this much more. */
const LEAST_FACTOR_OVER_USUAL = 3;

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
      lowerMedian(same.map(excessOf)),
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
