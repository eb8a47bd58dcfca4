import { chipOf } from "../../gpu/chips.js";
import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { dramBytes } from "../../model/kernel.js";
import { highest } from "../../support/collections.js";
import { gainLeaving, load } from "../gain.js";
import { IDLE_PERCENT } from "../signs/memory-wait.js";
import { stallShare } from "../stalls.js";
import { hasSourceRules, memoryPercent, type Subject } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  excessPercent: number;
  factor: number;
  /** The figures are for these alone. */
  only?: "load" | "store";
}

/** A misaligned but contiguous warp touches five sectors for four, as in box_filter, and half as many again pass. */
const LEAST_EXCESS = 0.3;
/** Contiguous floats take this many sectors a request. */
const FLOAT_SECTORS = 4;
/** The time that goes for each share of the sectors. Fitted on transpose, momentum and the other labelled cases. */
const TIME_FOR_EXCESS = 1.1;

type Excess = { share: number } & Pick<Evidence, "only">;

/** A warp that shares one value leaves most of a sector unused too, so few sectors a request show no waste. */
function unusedShare(widest: number, bytesUsed: number | undefined, perRequest: number | undefined): number {
  if (perRequest !== undefined && perRequest <= FLOAT_SECTORS) return 0;
  // A warp has as many threads as a sector has bytes, so its widest load needs one sector for each byte of a thread's.
  return 1 - Math.min(bytesUsed ? bytesUsed / SECTOR_BYTES : 1, perRequest ? widest / perRequest : 1);
}

function excessOf({ metrics, residency }: Subject): Excess {
  const { globalSectors, idealGlobalSectors, globalLoads, loadRequests, globalStores, storeRequests } = metrics;
  if (globalSectors && idealGlobalSectors !== undefined) return { share: 1 - idealGlobalSectors / globalSectors };
  const { widestLoad } = chipOf(residency.cc);
  const bytes = (percent: number | undefined): number | undefined => percent && (percent / 100) * SECTOR_BYTES;
  const each = (sectors?: number, requests?: number): number | undefined =>
    sectors && requests ? sectors / requests : undefined;
  const loads = unusedShare(
    widestLoad,
    metrics.loadedPerSector ?? bytes(metrics.loadEfficiency),
    metrics.sectorsPerLoad ?? each(globalLoads, loadRequests),
  );
  const stores = unusedShare(
    widestLoad,
    metrics.storedPerSector ?? bytes(metrics.storeEfficiency),
    metrics.sectorsPerStore ?? each(globalStores, storeRequests),
  );
  return loads >= stores ? { share: loads, only: "load" } : { share: stores, only: "store" };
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
    const { share: excess, only } = excessOf(subject);
    if (excess < LEAST_EXCESS) return null;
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
      evidence: { excessPercent: 100 * excess, factor: 1 / (1 - excess), ...(only && { only }) },
      weight: ({ excessSectors }) => excessSectors,
    };
  },
};
