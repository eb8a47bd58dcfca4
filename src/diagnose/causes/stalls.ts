import { headroom, memoryPercent, peakPercent, type Subject, stallShare, workPercent } from "../subject.js";
import type { Rule } from "./rule.js";

interface Evidence {
  stallPercent: number;
  mayBeAtomics: boolean;
}

export function stallRule<Id extends string>(
  id: Id,
  reason: "memoryStall" | "barrierStall",
  leastShare: number,
): Rule<Id, Evidence> {
  return {
    id,
    symptom: reason === "memoryStall" ? "memory-wait" : "barrier-wait",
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
