// Too few runs cannot show their own noise, so their change must exceed any noise that is plausible.
import { LAUNCH_JITTER_NS } from "../model/kernel.js";
import { type Interval, rangeOf, type Sample } from "./interval.js";
import { isTime } from "./samples.js";

/** The factor by which every run of one side must exceed every run of the other. */
export interface Bound {
  factor: number;
  /** What must differ by that much: kernel time and cycles, kernel time alone, or a figure from outside the profiler. */
  of: keyof typeof NOISE_FACTORS;
}

/** docs/verdicts.md gives the repeats that these rest on. Cycles take the clock out; a whole program varies most. */
const NOISE_FACTORS = { cycles: 1.2, time: 1.5, program: 2 };

export function noiseBound(baseline: Sample, candidate: Sample): Bound {
  if (!isTime(baseline) || !isTime(candidate)) return { factor: NOISE_FACTORS.program, of: "program" };
  const of = baseline.cycles.length > 0 && candidate.cycles.length > 0 ? "cycles" : "time";
  return { factor: NOISE_FACTORS[of] + LAUNCH_JITTER_NS / Math.min(baseline.launchNs, candidate.launchNs), of };
}

/** The least factor by which a run of `high` exceeds one of `low`, in cycles too where both have them. */
function leastFactor(low: Sample, high: Sample): number {
  const measured = (rangeOf(high)[0] - high.resolution / 2) / (rangeOf(low)[1] + low.resolution / 2);
  if (!isTime(low) || !isTime(high) || noiseBound(low, high).of !== "cycles") return measured;
  return Math.min(measured, Math.min(...high.cycles) / Math.max(...low.cycles));
}

/** Whether the nearest runs of the two sides are further apart than noise, and than `bias`, can explain. */
export function isBeyondNoise(baseline: Sample, candidate: Sample, [least, most]: Interval = [1, 1]): boolean {
  const { factor } = noiseBound(baseline, candidate);
  return leastFactor(baseline, candidate) / most > factor || leastFactor(candidate, baseline) * least > factor;
}
