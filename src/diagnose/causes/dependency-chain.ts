import { gainLeaving } from "../gain.js";
import { MOST } from "../levels.js";
import { floatShare } from "../loads.js";
import { costIf } from "../source/listing.js";
import { stallShare } from "../stalls.js";
import { knowsStall } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  stallPercent: number;
  achieved: number | undefined;
}

/** Each instruction needs the result of the one before, and there are too few warps to fill the gaps. */
export const dependencyChain: Rule<"dependency-chain", Evidence> = {
  id: "dependency-chain",
  ownOnly: true,
  explains: ["few-warps"],
  canCheck: knowsStall("latency"),
  find(subject) {
    const { metrics } = subject;
    const share = stallShare(metrics, "latency") ?? 0;
    if (share < MOST || floatShare(metrics) < MOST) return null;
    return {
      gain: gainLeaving(subject, { others: [1 - share] }),
      evidence: { stallPercent: 100 * share, achieved: metrics.achievedOccupancy },
      weight: costIf("floatArithmetic"),
    };
  },
};
