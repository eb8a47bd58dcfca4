import { type Metrics, SECTOR_BYTES } from "../../gpu/metrics.js";
import { dramBytes } from "../../model/kernel.js";
import { highest, present } from "../../support/collections.js";
import { gainLeaving, load } from "../gain.js";
import { IDLE_PERCENT } from "../signs/memory-wait.js";
import { stallShare } from "../stalls.js";
import { hasSourceRules, memoryPercent, type Subject } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  excessPercent: number;
  factor: number;
}

/** A misaligned but contiguous warp touches five sectors for four, as in box_filter, and half as many again pass. */
const LEAST_EXCESS = 0.3;
/** 32 threads of 16 bytes. */
const MOST_NEEDED_SECTORS = 16;
/** The time that goes for each share of the sectors. Fitted on transpose, momentum and the other labelled cases. */
const TIME_FOR_EXCESS = 1.1;

function excessShare(metrics: Metrics): number | undefined {
  const { globalSectors, idealGlobalSectors, loadEfficiency, storeEfficiency, loadedPerSector, storedPerSector } =
    metrics;
  if (globalSectors && idealGlobalSectors !== undefined) return 1 - idealGlobalSectors / globalSectors;
  const { globalLoads = 0, loadRequests, globalStores = 0, storeRequests } = metrics;
  const perRequest = highest(
    metrics.sectorsPerLoad,
    metrics.sectorsPerStore,
    loadRequests && globalLoads / loadRequests,
    storeRequests && globalStores / storeRequests,
  );
  const used = present([
    ...[loadEfficiency, storeEfficiency].map((percent) => (percent ? percent / 100 : null)),
    ...[loadedPerSector, storedPerSector].map((bytes) => (bytes ? bytes / SECTOR_BYTES : null)),
    perRequest && perRequest > MOST_NEEDED_SECTORS ? MOST_NEEDED_SECTORS / perRequest : null,
  ]);
  return used.length > 0 ? 1 - Math.min(...used) : undefined;
}

/** Caches may absorb the excess. The DRAM traffic that the data itself needs then remains. */
function neededDram({ kernel, metrics }: Subject, excess: number): number {
  const moved = dramBytes(kernel);
  return moved && metrics.idealGlobalSectors
    ? Math.min(1, (metrics.idealGlobalSectors * SECTOR_BYTES) / moved)
    : 1 - excess;
}

/** Threads of a warp touch scattered addresses, so most of each 32-byte sector moves for nothing. */
export const uncoalesced: Rule<"uncoalesced", Evidence> = {
  id: "uncoalesced",
  explains: ["memory-wait", "barrier-wait", "busy-unit"],
  notable: true,
  canCheck: (subject) => subject.metrics.globalSectors !== undefined || hasSourceRules(subject),
  find(subject) {
    const { metrics } = subject;
    const excess = excessShare(metrics);
    if (excess === undefined || excess < LEAST_EXCESS) return null;
    const busy = highest(memoryPercent(metrics), metrics.l1);
    // Excess sectors cost time by filling the memory system. If it is nearly idle, the wait is for something else.
    const isIdle = (busy ?? 100) < IDLE_PERCENT || subject.class === "compute-bound";
    const bound = highest(load(busy ?? 0), stallShare(metrics, "memory", "queue", "drain")) ?? 0;
    return {
      gain: isIdle
        ? 0
        : gainLeaving(subject, {
            dram: neededDram(subject, excess),
            others: [1 - Math.min(1, TIME_FOR_EXCESS * excess) * bound],
          }),
      evidence: { excessPercent: 100 * excess, factor: 1 / (1 - excess) },
      weight: ({ excessSectors }) => excessSectors,
    };
  },
};
