import type { Rule } from "../cause.js";
import { headroom, memoryPercent, peakPercent, type Subject, stallShare, workPercent } from "../subject.js";

function stallRule(id: Rule["id"], reason: "memoryStall" | "barrierStall", leastShare: number): Rule {
  return {
    id,
    canCheck: ({ kernel, metrics }) =>
      stallShare(metrics, reason) !== undefined || (kernel.hasRules && metrics.cyclesPerIssue !== undefined),
    find({ metrics, thresholds }: Subject) {
      const [share, peak] = [stallShare(metrics, reason), peakPercent(metrics)];
      // Warps always queue at a unit that is at its roof; a stall is a cause only with none there.
      if (share === undefined || share < leastShare || peak === undefined || peak >= thresholds.roof) return null;
      // Schedulers that issue most of the time already hide what their warps wait for.
      if (reason === "memoryStall" && (metrics.issue ?? 0) >= thresholds.low) return null;
      return {
        gain: Math.min(share, headroom(workPercent(metrics), memoryPercent(metrics))),
        evidence: { stallPercent: 100 * share, mayBeAtomics: metrics.globalAtomics === undefined },
      };
    },
  };
}

/** Warps wait at `__syncthreads()` for the few that still have work. */
export const barrier = stallRule("barrier", "barrierStall", 0.35);

/** Warps wait for loads while bandwidth goes unused: too few bytes are in flight. */
export const memoryLatency = stallRule("memory-latency", "memoryStall", 0.5);
