import { gainLeaving } from "../gain.js";
import { knowsStall, stallShare } from "../stalls.js";
import { perWarp } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  stallPercent: number;
}

const LEAST_WAIT = 0.3;
/** Shorter code fits the cache, and only misses while the kernel starts. */
const LEAST_INSTRUCTIONS = 2000;

/** The code is too long for the instruction caches, usually from unrolling or inlining. */
export const instructionCache: Rule<"instruction-cache", Evidence> = {
  id: "instruction-cache",
  ownOnly: true,
  explains: ["few-warps", "busy-unit"],
  canCheck: ({ kernel, metrics }) => knowsStall(metrics, kernel.hasRules, "fetch"),
  find(subject) {
    const share = stallShare(subject.metrics, "fetch") ?? 0;
    if (share < LEAST_WAIT || (perWarp(subject, subject.metrics.instructions) ?? 0) < LEAST_INSTRUCTIONS) return null;
    return {
      gain: gainLeaving(subject, { others: [1 - share] }),
      evidence: { stallPercent: 100 * share },
      weight: ({ executed }) => Math.sign(executed),
    };
  },
};
