import { headroom, load, wavefrontShare, workPercent } from "../subject.js";
import type { Rule } from "./rule.js";
import { hasSourceRules } from "./uncoalesced.js";

interface Evidence {
  excessPercent: number;
  factor: number | null;
}

const LEAST_EXCESS = 0.2;

/** Judged by excessive wavefronts, since ncu's conflict counters are above zero for conflict-free code too. */
export const bankConflicts: Rule<"bank-conflicts", Evidence> = {
  id: "bank-conflicts",
  explains: ["barrier-wait"],
  canCheck: (subject) => subject.metrics.sharedWavefronts !== undefined || hasSourceRules(subject),
  find(subject) {
    const { metrics } = subject;
    const { sharedWavefronts: all, idealSharedWavefronts: ideal, sharedAtomics = 0, l1 } = metrics;
    if (!all || ideal === undefined || 1 - ideal / all < LEAST_EXCESS) return null;
    // Atomics on one address serialise as well, and padding does not help them.
    if (sharedAtomics > all / 2) return null;
    const timeShare =
      wavefrontShare(subject, all - ideal) ?? (l1 === undefined ? undefined : load(l1) * (1 - ideal / all));
    return {
      gain:
        timeShare === undefined ? null : Math.min(timeShare, headroom(workPercent(metrics), metrics.dram, metrics.l2)),
      evidence: { excessPercent: 100 * (1 - ideal / all), factor: ideal ? all / ideal : null },
    };
  },
};
