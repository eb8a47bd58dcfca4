// Warps wait for loads while bandwidth goes unused.
import { MOST, stallShare } from "../stalls.js";
import { memoryPercent, peakPercent, type Subject } from "../subject.js";

/** At a quarter more, scan_3 and transpose_3 lose their cause. */
const LEAST_WAIT = 0.4;

/** The share of their time that warps wait for loads, if that is what holds the kernel back. */
export function memoryWait({ metrics, thresholds }: Subject): number | undefined {
  const share = stallShare(metrics, "memory");
  const peak = memoryPercent(metrics) === undefined ? undefined : peakPercent(metrics);
  // Warps always queue at a unit that is at its roof, and schedulers that mostly issue already hide the wait.
  const isHidden = peak === undefined || peak >= thresholds.roof || (metrics.issue ?? 0) >= thresholds.low;
  return share !== undefined && share >= LEAST_WAIT && !isHidden ? share : undefined;
}

// Fitted on the details pages of bins, one_sum and rescale.
/** A trip to DRAM takes under a thousand cycles, so a warp that needs more for each instruction is in a queue. */
const QUEUED_CYCLES = 1500;
/** Also where ncu's HighPipeUtilization rule calls a pipe under-used. */
export const IDLE_PERCENT = 20;
/** Percent of hits. Stores always hit, so a kernel that reads the host and writes DRAM has about half. */
const L2_HITS = { atomics: 75, host: 60 };

/**
 * Without their own counters, atomics and host memory show as a very long wait in an idle GPU.
 * The data of atomics is in L2, and that of the host misses L2 and yet never comes from DRAM.
 */
export function queuedFor({ metrics }: Subject): "atomics" | "host" | undefined {
  const { cyclesPerIssue = 0, l2HitRate, dram } = metrics;
  const waiting = stallShare(metrics, "memory", "queue", "drain") ?? 0;
  const isIdle = dram !== undefined && (peakPercent(metrics) ?? 100) < IDLE_PERCENT;
  if (cyclesPerIssue < QUEUED_CYCLES || !isIdle || waiting < LEAST_WAIT || l2HitRate === undefined) return undefined;
  if (l2HitRate >= L2_HITS.atomics) return "atomics";
  return l2HitRate <= L2_HITS.host && (stallShare(metrics, "memory") ?? 0) >= MOST ? "host" : undefined;
}
