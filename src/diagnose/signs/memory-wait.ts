// Warps wait for loads while bandwidth goes unused.

import type { Detection } from "../causes/rule.js";
import { headroom } from "../gain.js";
import { HOLDING_WAIT, IDLE_PERCENT, MOST, MOSTLY } from "../levels.js";
import { stallShare } from "../stalls.js";
import { memoryPercent, type Subject } from "../subject.js";

/** The share of their time that warps wait for loads, if that is what holds the kernel back. */
export function memoryWait({ metrics, peakPercent, thresholds }: Subject): number | undefined {
  const share = stallShare(metrics, "memory");
  const peak = memoryPercent(metrics) === undefined ? undefined : peakPercent;
  // Warps always queue at a unit that is at its roof, and schedulers that mostly issue already hide the wait.
  const isHidden = peak === undefined || peak >= thresholds.roof || (metrics.issue ?? 0) >= thresholds.low;
  return share !== undefined && share >= HOLDING_WAIT && !isHidden ? share : undefined;
}

// Fitted on the details pages of bins, one_sum and rescale.
/** A trip to DRAM takes under a thousand cycles, so a warp that needs more for each instruction is in a queue. */
const QUEUED_CYCLES = 1500;
/** Percent of hits. Stores always hit, so a kernel that reads the host and writes DRAM has about half. */
const HOST_HITS = 60;

/**
 * Without their own counters, atomics and host memory show as a very long wait in an idle GPU.
 * The data of atomics is in L2, and that of the host misses L2 and yet never comes from DRAM.
 */
export function queuedFor<Own>(
  cause: "atomics" | "host",
  { metrics, peakPercent = 100 }: Subject,
  evidence: Own,
): Detection<Own & { waitCycles: number }> | null {
  const { cyclesPerIssue: waitCycles = 0, l2HitRate, dram } = metrics;
  const isCounted = (cause === "atomics" ? metrics.globalAtomics : metrics.hostSectors) !== undefined;
  const isQueued =
    waitCycles >= QUEUED_CYCLES && (stallShare(metrics, "memory", "queue", "drain") ?? 0) >= HOLDING_WAIT;
  if (isCounted || !isQueued || peakPercent >= IDLE_PERCENT || dram === undefined || l2HitRate === undefined)
    return null;
  const fits =
    cause === "atomics"
      ? l2HitRate >= 100 * MOSTLY
      : l2HitRate <= HOST_HITS && (stallShare(metrics, "memory") ?? 0) >= MOST;
  return fits ? { gain: headroom(peakPercent), evidence: { ...evidence, waitCycles } } : null;
}
