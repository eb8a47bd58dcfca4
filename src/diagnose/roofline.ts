import { dramBytes, type Kernel, meanNs } from "../model/kernel.js";

/** A kernel's place on the roofline of the precision it mostly computes in. Rates are per second. */
export interface RooflinePoint {
  precision: "FP32" | "FP64";
  flops: number;
  flopsPerByte: number;
  peakFlops: number;
  peakBandwidth: number;
}

export function rooflinePoint(kernel: Kernel): RooflinePoint | null {
  const { metrics } = kernel;
  const { clock, dramPeak, dramClock } = metrics;
  const [bytes, ns] = [dramBytes(kernel), meanNs(kernel)];
  const bandwidth = metrics.dramRate ?? (bytes && ns ? (bytes / ns) * 1e9 : undefined);
  // These counters leave out tensor core operations, which would put a matrix product far too low.
  if (!clock || !dramPeak || !dramClock || !bandwidth || (metrics.tensor ?? 0) > 10) return null;
  const perCycle = (add = 0, multiply = 0, fused = 0): number => add + multiply + 2 * fused;
  const paired = perCycle(metrics.fadd2Rate, metrics.fmul2Rate, metrics.ffma2Rate);
  const single = perCycle(metrics.faddRate, metrics.fmulRate, metrics.ffmaRate) + 2 * paired;
  const double = perCycle(metrics.daddRate, metrics.dmulRate, metrics.dfmaRate);
  const peak = double > single ? metrics.dfmaPeak : metrics.ffmaPeak;
  const flops = Math.max(single, double) * clock;
  if (!peak || flops === 0) return null;
  return {
    precision: double > single ? "FP64" : "FP32",
    flops,
    flopsPerByte: flops / bandwidth,
    peakFlops: 2 * peak * clock,
    peakBandwidth: dramPeak * dramClock,
  };
}
