import { gainLeaving } from "../gain.js";
import { arithmeticShare } from "../loads.js";
import { costIf } from "../source/listing.js";
import { knowsStall, MOST, stallShare } from "../stalls.js";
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
  canCheck: ({ kernel, metrics }) => knowsStall(metrics, kernel.hasRules, "latency"),
  find(subject) {
    const { metrics } = subject;
    const share = stallShare(metrics, "latency") ?? 0;
    const arithmetic = (arithmeticShare(metrics, "fp32") ?? 0) + (arithmeticShare(metrics, "fp64") ?? 0);
    if (share < MOST || arithmetic < MOST) return null;
    return {
      gain: gainLeaving(subject, { others: [1 - share] }),
      evidence: { stallPercent: 100 * share, achieved: metrics.achievedOccupancy },
      weight: costIf(/^[FD](?:FMA|ADD|MUL)/),
    };
  },
};
