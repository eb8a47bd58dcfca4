import { mathPercent } from "../classify.js";
import { headroom } from "../gain.js";
import { REAL_SHARE } from "../levels.js";
import { worksInSteps } from "../signs/shared-steps.js";
import { costIf, executedIf, total, type Weight } from "../source/listing.js";
import { stallShare } from "../stalls.js";
import { knowsStall } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  stallPercent: number;
  /** The wait alone is evidence enough. */
  isLong: boolean;
  /** A thread or two work while the rest of the block waits. */
  serial: boolean;
  /** It is a reduction or a scan through shared memory. */
  steps: boolean;
}

/** The part of the waiting that goes; the block still has to meet once or twice. Fitted on block_scan and row_softmax. */
const REMOVED = 0.75;
/** Shuffles do without the loads, stores and indices of the steps. Fitted on reduce_3 and scan_2. */
const KEPT_OF_STEPS = 0.65;
/** At most this many threads of a warp run serial code. Fitted on normalise_weights. */
const SERIAL_THREADS = 2;

const alone: Weight = ({ executed, threads }) => (threads <= executed * SERIAL_THREADS ? executed : 0);
const unpredicated: Weight = (site) => (site.threads > 0 && !site.sass.startsWith("@") ? alone(site) : 0);

/** Warps wait at `__syncthreads()` for the few that still have work. */
export const barrier: Rule<"barrier", Evidence> = {
  id: "barrier",
  explains: ["busy-unit"],
  canCheck: knowsStall("barrier"),
  find({ metrics, listing, thresholds }) {
    const share = stallShare(metrics, "barrier") ?? 0;
    // In a tree through shared memory most threads are predicated off, and shuffles need none of those instructions.
    const working = (metrics.workingThreads ?? 1) / (metrics.activeThreads ?? 1);
    const isLong = share >= REAL_SHARE;
    const steps = (metrics.compute ?? 0) >= thresholds.low && worksInSteps(metrics);
    if ((!isLong && !steps) || metrics.compute === undefined) return null;
    const serial = listing !== null && total(listing.sites, unpredicated) >= REAL_SHARE * listing.executed;
    return {
      gain: Math.min(
        1 - Math.min((1 - REMOVED * share) * working, isLong ? 1 : KEPT_OF_STEPS),
        headroom(metrics.dram, metrics.l2, (mathPercent(metrics) ?? 0) * working),
      ),
      evidence: { stallPercent: 100 * share, isLong, serial, steps },
      weight: serial ? alone : isLong ? costIf("barrier") : executedIf("sharedStore"),
      symptom: "barrier-wait",
    };
  },
};
