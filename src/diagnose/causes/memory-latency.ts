import { highest } from "../../support/collections.js";
import { mathPercent } from "../classify.js";
import { headroom } from "../gain.js";
import { MOST } from "../levels.js";
import { bytesOfShortThreads, loadsTiles, narrowWidth } from "../signs/load-width.js";
import { memoryWait } from "../signs/memory-wait.js";
import { costIf } from "../source/listing.js";
import { knowsStall, memoryPercent } from "../subject.js";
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
  canCheck: knowsStall("memory"),
  find(subject) {
    const { metrics } = subject;
    const share = memoryWait(subject) ?? 0;
    if (share < MOST || (narrowWidth(subject) ?? bytesOfShortThreads(subject)) !== undefined) return null;
    // The SM's own figure also counts queues that the wait may fill.
    const work = metrics.issue === undefined ? metrics.compute : highest(metrics.issue, mathPercent(metrics));
    return {
      gain: Math.min(share, headroom(work, memoryPercent(metrics))),
      evidence: {
        stallPercent: 100 * share,
        mayBeAtomics: metrics.globalAtomics === undefined,
        ...(loadsTiles(subject) && { tiles: true }),
      },
      weight: costIf("globalLoad"),
      symptom: "memory-wait",
    };
  },
};
