import { gainLeaving } from "../gain.js";
import { LONG_WAIT } from "../levels.js";
import { stallShare } from "../stalls.js";
import { knowsStall, perWarp } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  stallPercent: number;
}

/** Assumed: 32 kB of code. Less only misses while the kernel starts, and the labelled cases run 48,000 a warp. */
const LEAST_INSTRUCTIONS = 2000;

/** The code is too long for the instruction caches, usually from unrolling or inlining. */
export const instructionCache: Rule<"instruction-cache", Evidence> = {
  id: "instruction-cache",
  ownOnly: true,
  explains: ["few-warps", "busy-unit"],
  canCheck: knowsStall("fetch"),
  find(subject) {
    const share = stallShare(subject.metrics, "fetch") ?? 0;
    if (share < LONG_WAIT || (perWarp(subject, subject.metrics.instructions) ?? 0) < LEAST_INSTRUCTIONS) return null;
    return {
      gain: gainLeaving(subject, { others: [1 - share] }),
      evidence: { stallPercent: 100 * share },
      weight: ({ executed }) => Math.sign(executed),
    };
  },
};
