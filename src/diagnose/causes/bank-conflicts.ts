import type { Metrics } from "../../gpu/metrics.js";
import { gainLeaving, load } from "../gain.js";
import { MOST, NEARLY_HALF, REAL_SHARE } from "../levels.js";
import { hasSourceRules, wavefrontShare } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  excessPercent: number;
  factor: number | null;
}

/** The share of the cycles that a full pipe works in. Fitted on reduce_2, transpose_2 and attention_scores. */
const FULL_PIPE = 0.92;

function wavefronts(metrics: Metrics): { all: number; excess: number } | null {
  const { sharedWavefronts: all, idealSharedWavefronts: ideal } = metrics;
  const { sharedPipeWavefronts: piped, bankConflicts = 0 } = metrics;
  if (all !== undefined && ideal !== undefined)
    return all > 0 && all - ideal >= REAL_SHARE * all ? { all, excess: all - ideal } : null;
  // These counters are above zero for conflict-free code too, so they must show more.
  return piped && bankConflicts >= NEARLY_HALF * piped ? { all: piped, excess: Math.min(bankConflicts, piped) } : null;
}

/** Threads of a warp use the same bank of shared memory, which then serves them one after another. */
export const bankConflicts: Rule<"bank-conflicts", Evidence> = {
  id: "bank-conflicts",
  explains: ["barrier-wait", "busy-unit"],
  notable: true,
  canCheck: (subject) => subject.metrics.sharedWavefronts !== undefined || hasSourceRules(subject),
  find(subject) {
    const { metrics } = subject;
    const found = wavefronts(metrics);
    // Atomics on one address serialise as well, and padding does not help them.
    if (!found || (metrics.sharedAtomics ?? 0) > MOST * found.all) return null;
    const { all, excess } = found;
    const timeShare =
      wavefrontShare(subject, excess) ?? (metrics.l1 === undefined ? undefined : (load(metrics.l1) * excess) / all);
    return {
      gain:
        timeShare === undefined
          ? null
          : gainLeaving(subject, { others: [1 - timeShare / Math.max(FULL_PIPE, timeShare)] }),
      evidence: { excessPercent: (100 * excess) / all, factor: excess < all ? all / (all - excess) : null },
      weight: ({ excessWavefronts }) => excessWavefronts,
    };
  },
};
