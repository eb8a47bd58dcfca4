import type { Chip } from "../../gpu/architectures.js";
import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { highest } from "../../support/collections.js";
import { gainLeaving, load } from "../gain.js";
import { IDLE_PERCENT, REAL_SHARE } from "../levels.js";
import { stallShare } from "../stalls.js";
import { hasSourceRules, memoryPercent, type Subject } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  excessPercent: number;
  factor: number;
  /** The figures are for these alone. */
  only?: "load" | "store";
}

/** Contiguous floats take this many sectors a request. */
const FLOAT_SECTORS = 4;
/** The time that goes for each share of the sectors. Fitted on transpose, momentum and the other labelled cases. */
const TIME_FOR_EXCESS = 1.1;

type Excess = { share: number } & Pick<Evidence, "only">;

/** A warp that shares one value leaves most of a sector unused too, so few sectors a request show no waste. */
function unusedShare({ widestLoad }: Chip, used: number | undefined, perRequest: number | undefined): number {
  if (perRequest !== undefined && perRequest <= FLOAT_SECTORS) return 0;
  // A warp has as many threads as a sector has bytes, so its widest load needs one sector for each byte of a thread's.
  return 1 - Math.min(used || 1, perRequest ? widestLoad / perRequest : 1);
}

function excessOf({ metrics, chip }: Subject): Excess {
  const { globalSectors, idealGlobalSectors, globalLoads, loadRequests, globalStores, storeRequests } = metrics;
  if (globalSectors && idealGlobalSectors !== undefined) return { share: 1 - idealGlobalSectors / globalSectors };
  const each = (all?: number, parts?: number): number | undefined => (all && parts ? all / parts : undefined);
  const loaded = each(metrics.loadedPerSector, SECTOR_BYTES) ?? each(metrics.loadEfficiency, 100);
  const stored = each(metrics.storedPerSector, SECTOR_BYTES) ?? each(metrics.storeEfficiency, 100);
  const loads = unusedShare(chip, loaded, metrics.sectorsPerLoad ?? each(globalLoads, loadRequests));
  const stores = unusedShare(chip, stored, metrics.sectorsPerStore ?? each(globalStores, storeRequests));
  return loads >= stores ? { share: loads, only: "load" } : { share: stores, only: "store" };
}

/** Caches may absorb the excess. The DRAM traffic that the data itself needs then remains. */
function neededDram({ dramBytes, metrics: { idealGlobalSectors } }: Subject, excess: number): number {
  return dramBytes && idealGlobalSectors ? Math.min(1, (idealGlobalSectors * SECTOR_BYTES) / dramBytes) : 1 - excess;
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
    // A misaligned but contiguous warp touches five sectors for four, as in box_filter, which is less.
    if (excess < REAL_SHARE) return null;
    const busy = highest(memoryPercent(metrics), metrics.l1);
    // Excess sectors cost time by filling the memory system. If it is nearly idle, the wait is for something else.
    const isIdle = (busy ?? 100) < IDLE_PERCENT || subject.class === "compute-bound";
    const bound = highest(load(busy ?? 0), stallShare(metrics, "memory", "queue", "drain")) ?? 0;
    const others = [1 - Math.min(1, TIME_FOR_EXCESS * excess) * bound];
    return {
      gain: isIdle ? 0 : gainLeaving(subject, { dram: neededDram(subject, excess), others }),
      evidence: { excessPercent: 100 * excess, factor: 1 / (1 - excess), ...(only && { only }) },
      weight: ({ excessSectors }) => excessSectors,
    };
  },
};
