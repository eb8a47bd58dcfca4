import { headroom, mathPercent, memoryWeight } from "../subject.js";
import type { Rule } from "./rule.js";

interface Evidence {
  trafficPercent: number | undefined;
  spillPercent: number;
  registers: number | undefined;
  spillsKnown: boolean;
}

const LEAST_TRAFFIC = 0.25;
// One spill in twenty instructions already rivals a kernel's own loads.
const LEAST_SPILLS = 0.05;

/** Spilled registers and indexed per-thread arrays live in memory, and compete with the real data. */
export const localMemory: Rule<"local-memory", Evidence> = {
  id: "local-memory",
  explains: ["memory-wait", "barrier-wait"],
  canCheck: ({ metrics }) => metrics.localLoads !== undefined,
  find({ metrics }) {
    const { localLoads, localStores = 0, globalLoads, globalStores = 0, spills, instructions, registers } = metrics;
    const local = (localLoads ?? 0) + localStores;
    const traffic =
      localLoads !== undefined && globalLoads !== undefined
        ? local / (local + globalLoads + globalStores || 1)
        : undefined;
    const spilling = spills && instructions ? spills / instructions : 0;
    if (traffic === undefined ? spilling < LEAST_SPILLS : traffic < LEAST_TRAFFIC) return null;
    const weight = memoryWeight(metrics);
    // The spill instructions go too, so of the SM's work only the arithmetic remains.
    const arithmetic = mathPercent(metrics) ?? (metrics.issue ?? 0) * (1 - spilling);
    return {
      gain: weight === undefined ? null : Math.min((traffic ?? 1) * weight, headroom(arithmetic)),
      evidence: {
        trafficPercent: traffic && 100 * traffic,
        spillPercent: 100 * spilling,
        registers,
        spillsKnown: spills !== undefined,
      },
    };
  },
};
