import { headroom } from "../gain.js";
import { bytesOfShortThreads, loadsTiles, narrowWidth } from "../signs/load-width.js";
import { memoryWait } from "../signs/memory-wait.js";
import { costIf } from "../source/listing.js";
import { OPCODES } from "../source/sass.js";
import { knowsStall, MOST } from "../stalls.js";
import { memoryPercent, workPercent } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  stallPercent: number;
  mayBeAtomics: boolean;
  /** It loads through TMA. */
  tiles?: true;
}

/** Each load waits for the one before it, so too few bytes are in flight. */
export const memoryLatency: Rule<"memory-latency", Evidence> = {
  id: "memory-latency",
  canCheck: ({ kernel, metrics }) => knowsStall(metrics, kernel.hasRules, "memory"),
  find(subject) {
    const { metrics } = subject;
    const share = memoryWait(subject) ?? 0;
    if (share < MOST || (narrowWidth(subject) ?? bytesOfShortThreads(subject)) !== undefined) return null;
    return {
      gain: Math.min(share, headroom(workPercent(metrics), memoryPercent(metrics))),
      evidence: {
        stallPercent: 100 * share,
        mayBeAtomics: metrics.globalAtomics === undefined,
        ...(loadsTiles(subject) && { tiles: true }),
      },
      weight: costIf(OPCODES.globalLoad),
      symptom: "memory-wait",
    };
  },
};
