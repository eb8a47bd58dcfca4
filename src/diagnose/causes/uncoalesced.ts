import type { Metrics } from "../../gpu/metrics.js";
import { dramBytes } from "../../model/kernel.js";
import { headroom, memoryPercent, memoryWeight, type Subject, workPercent } from "../subject.js";
import type { Rule } from "./rule.js";

interface Evidence {
  excessPercent: number;
  factor: number;
}

const SECTOR_BYTES = 32;
// A misaligned but contiguous warp touches five sectors for four.
const LEAST_EXCESS = 0.3;
const LEAST_MEMORY_PERCENT = 20;

function excessShare({ globalSectors, idealGlobalSectors, loadEfficiency }: Metrics): number | undefined {
  if (globalSectors && idealGlobalSectors !== undefined) return 1 - idealGlobalSectors / globalSectors;
  return loadEfficiency ? 1 - loadEfficiency / 100 : undefined;
}

/** Caches may absorb the excess. The DRAM traffic that the data itself needs then remains. */
function neededDramPercent({ kernel, metrics }: Subject, excess: number): number {
  const moved = dramBytes(kernel);
  const needed =
    moved && metrics.idealGlobalSectors ? Math.min(1, (metrics.idealGlobalSectors * SECTOR_BYTES) / moved) : 1 - excess;
  return (metrics.dram ?? 0) * needed;
}

/** On a details page, the section's rules are silent when they find nothing. */
export function hasSourceRules({ kernel, metrics }: Subject): boolean {
  return kernel.hasRules && metrics.uniformBranches !== undefined;
}

/** Threads of a warp touch scattered addresses, so most of each 32-byte sector moves for nothing. */
export const uncoalesced: Rule<"uncoalesced", Evidence> = {
  id: "uncoalesced",
  explains: ["memory-wait", "barrier-wait"],
  canCheck: (subject) => subject.metrics.globalSectors !== undefined || hasSourceRules(subject),
  find(subject) {
    const { metrics } = subject;
    const [excess, weight] = [excessShare(metrics), memoryWeight(metrics)];
    if (excess === undefined || excess < LEAST_EXCESS || subject.class === "compute-bound") return null;
    // Excess sectors cost time by filling the memory system. If it is nearly idle, the wait is for something else.
    if ((memoryPercent(metrics) ?? 100) < LEAST_MEMORY_PERCENT) return null;
    return {
      gain:
        weight === undefined
          ? null
          : Math.min(excess * weight, headroom(workPercent(metrics), neededDramPercent(subject, excess))),
      evidence: { excessPercent: 100 * excess, factor: 1 / (1 - excess) },
    };
  },
};
