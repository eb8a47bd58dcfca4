import { WARP } from "../../gpu/occupancy.js";
import { gainLeaving, load } from "../gain.js";
import { KEPT_HALF } from "../levels.js";
import { bytesOfShortThreads, narrowWidth, streamsNarrowData } from "../signs/load-width.js";
import { memoryWait } from "../signs/memory-wait.js";
import { costIf } from "../source/listing.js";
import { stallShare } from "../stalls.js";
import { type Subject, wavefrontShare } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  /** That a thread loads at once, or moves in all where the capture counts no loads. */
  bytes: number;
  inAll?: true;
  stallPercent: number;
  /** The instructions for each element are the limit, and not the wait. */
  isBusy?: true;
}

/** The shares of the time that wider loads leave as they are: arithmetic, shared memory, barriers and idle lanes. */
function untouched(subject: Subject): (number | undefined)[] {
  const { sfu = 0, fp32 = 0, fp64 = 0, issue = 0, activeThreads = WARP, sharedPipeWavefronts = 0 } = subject.metrics;
  const loads = [sfu, fp32, fp64, issue * (1 - activeThreads / WARP)].map(load);
  return [...loads, wavefrontShare(subject, sharedPipeWavefronts), stallShare(subject.metrics, "barrier")];
}

/** Each thread moves only a few bytes at a time, so too few are in flight to fill DRAM. */
export const narrowAccess: Rule<"narrow-access", Evidence> = {
  id: "narrow-access",
  canCheck: ({ metrics, listing }) => listing !== null || metrics.loadRequests !== undefined,
  find(subject) {
    const wait = memoryWait(subject);
    const isStream = streamsNarrowData(subject);
    if (wait === undefined && !isStream) return null;
    const width = narrowWidth(subject);
    const bytes = width ?? bytesOfShortThreads(subject);
    if (bytes === undefined) return null;
    const others = isStream ? untouched(subject) : [1 - (wait ?? 0)];
    return {
      gain: gainLeaving(subject, { instructions: KEPT_HALF, others, regrids: true }),
      evidence: {
        bytes,
        stallPercent: 100 * (stallShare(subject.metrics, "memory") ?? 0),
        ...(width === undefined && { inAll: true }),
        ...(wait === undefined && { isBusy: true }),
      },
      weight: costIf("globalLoad"),
      symptom: "memory-wait",
    };
  },
};
