import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { highest } from "../../support/collections.js";
import { gainLeaving, load } from "../gain.js";
import { REAL_SHARE } from "../levels.js";
import { executedIf } from "../source/listing.js";
import { stallShare } from "../stalls.js";
import { memoryPercent } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  trafficPercent: number | undefined;
  spillPercent: number;
  registers: number | undefined;
  spills: boolean;
  spillsKnown: boolean;
}

/** Assumed, for each instruction. The labelled kernels that spill have 0.1 to 0.7. */
const LEAST_SPILLS = 0.05;
/** The loads and stores go, and the loops and addresses that index the array. Fitted on top_eight and bezier_point. */
const KEPT_INSTRUCTIONS = 0.45;

/** Spilled registers and indexed per-thread arrays live in memory, and compete with the real data. */
export const localMemory: Rule<"local-memory", Evidence> = {
  id: "local-memory",
  explains: ["memory-wait", "barrier-wait", "busy-unit", "few-warps"],
  notable: true,
  canCheck: ({ metrics }) => metrics.localLoads !== undefined,
  find(subject) {
    const { metrics, dramBytes } = subject;
    const { localLoads, localStores = 0, globalLoads, globalStores = 0, spills, instructions, registers } = metrics;
    const local = (localLoads ?? 0) + localStores;
    const global = (globalLoads ?? 0) + globalStores;
    const traffic = localLoads !== undefined && globalLoads !== undefined ? local / (local + global || 1) : undefined;
    const spilling = spills && instructions ? spills / instructions : 0;
    if (traffic === undefined ? spilling < LEAST_SPILLS : traffic < REAL_SHARE) return null;
    const bound =
      highest(load(highest(memoryPercent(metrics), metrics.l1) ?? 0), stallShare(metrics, "memory", "queue")) ?? 0;
    const dram = traffic === undefined ? 0 : Math.min(1, (global * SECTOR_BYTES) / (dramBytes || 1));
    return {
      gain: gainLeaving(subject, { instructions: KEPT_INSTRUCTIONS, dram, others: [1 - (traffic ?? 1) * bound] }),
      evidence: {
        trafficPercent: traffic && 100 * traffic,
        spillPercent: 100 * spilling,
        registers,
        spills: spilling > 0,
        spillsKnown: spills !== undefined,
      },
      weight: executedIf("local"),
    };
  },
};
