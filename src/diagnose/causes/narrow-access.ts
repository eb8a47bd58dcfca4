import { gainLeaving } from "../gain.js";
import { memoryWait, narrowWidth } from "../signs/memory-wait.js";
import { costIf } from "../source/listing.js";
import { OPCODES } from "../source/sass.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  bytes: number;
  stallPercent: number;
}

/** One address and one instruction then serve several elements. Fitted on rmsnorm_1 and gelu_3. */
const KEPT_INSTRUCTIONS = 0.5;

/** Each thread moves only a few bytes at a time, so too few are in flight to fill DRAM. */
export const narrowAccess: Rule<"narrow-access", Evidence> = {
  id: "narrow-access",
  canCheck: ({ metrics, listing }) => listing !== null || metrics.loadRequests !== undefined,
  find(subject) {
    const [share, bytes] = [memoryWait(subject), narrowWidth(subject)];
    if (share === undefined || bytes === undefined) return null;
    return {
      gain: gainLeaving(subject, { instructions: KEPT_INSTRUCTIONS, others: [1 - share], regrids: true }),
      evidence: { bytes, stallPercent: 100 * share },
      weight: costIf(OPCODES.globalLoad),
      symptom: "memory-wait",
    };
  },
};
