import type { ProfiledSeries } from "../../diagnose/profile.js";
import { launchCount, totalNs } from "../../model/kernel.js";

/** Launches so short that the host may not keep up with them. */
export interface TraceHint {
  launches: number;
  /** Their percent of all launches. */
  share: number;
  shortNs: number;
}

/** About what one launch costs the host in Python. */
const SHORT_NS = 10_000;
const LEAST_LAUNCHES = 100;
/** Of the kernel time: what the host would need for the short launches alone. */
const LEAST_COST = 0.5;

/** Kernel times cannot show that the GPU waits for its launches, but they can show that it may. */
export function traceHint({ profile, traces = [] }: ProfiledSeries): TraceHint | null {
  const launches = launchCount(profile.kernels.filter(({ meanNs }) => meanNs !== null && meanNs < SHORT_NS));
  const mayWait = launches >= LEAST_LAUNCHES && launches * SHORT_NS >= LEAST_COST * (totalNs(profile.kernels) ?? 0);
  return mayWait && traces.length === 0
    ? { launches, share: (100 * launches) / profile.launches, shortNs: SHORT_NS }
    : null;
}
