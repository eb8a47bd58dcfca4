import { gainLeaving, load } from "../gain.js";
import { KEPT_HALF } from "../levels.js";
import { avoidable, canCheck, specialWork } from "../signs/special-pipe.js";
import { executedIf } from "../source/listing.js";
import { showsWaste } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  /** Of the instructions, where the opcodes show it. */
  instructionPercent: number | undefined;
  pipePercent: number | undefined;
  /** The functions are the fast ones already, and there are too many of them. */
  saturated: boolean;
}

/** Exact division, roots and math functions take tens of instructions each, where an intrinsic takes two. */
export const slowMath: Rule<"slow-math", Evidence> = {
  id: "slow-math",
  fillsSm: true,
  ownOnly: true,
  canCheck,
  find(subject) {
    if (!showsWaste(subject)) return null;
    const { metrics, thresholds } = subject;
    const { sfu = 0 } = metrics;
    const exact = avoidable("float", subject);
    const instructionPercent = exact?.weight && exact.evidence.percent;
    const evidence = { instructionPercent, pipePercent: metrics.sfu, saturated: !exact };
    if (exact) return { ...exact, evidence, symptom: "busy-unit" };
    if (sfu < thresholds.roof || specialWork(metrics)?.kind === "integer") return null;
    const gain = gainLeaving(subject, { others: [load(KEPT_HALF * sfu)] });
    return { gain, evidence, weight: executedIf("special"), symptom: "busy-unit" };
  },
};
