import { headroom } from "../gain.js";
import { worksInSteps } from "../signs/shared-steps.js";
import { costIf, executedIf, total, type Weight } from "../source/listing.js";
import { OPCODES } from "../source/sass.js";
import { knowsStall, stallShare } from "../stalls.js";
import { mathPercent } from "../subject.js";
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

/** A quarter more, and row_softmax and scan_3 lose the cause. */
const LEAST_WAIT = 0.25;
/** The part of the waiting that goes; the block still has to meet once or twice. Fitted on block_scan and row_softmax. */
const REMOVED = 0.75;
/** Shuffles do without the loads, stores and indices of the steps. Fitted on reduce_3 and scan_2. */
const KEPT_OF_STEPS = 0.65;
/** The share of the instructions that at most this many threads of a warp run. Fitted on normalise_weights. */
const SERIAL = { share: 0.3, threads: 2 };

const alone: Weight = ({ executed, threads }) => (threads <= executed * SERIAL.threads ? executed : 0);

/** Warps wait at `__syncthreads()` for the few that still have work. */
export const barrier: Rule<"barrier", Evidence> = {
  id: "barrier",
  explains: ["busy-unit"],
  canCheck: ({ kernel, metrics }) => knowsStall(metrics, kernel.hasRules, "barrier"),
  find({ metrics, listing, thresholds }) {
    const share = stallShare(metrics, "barrier") ?? 0;
    // In a tree through shared memory most threads are predicated off, and shuffles need none of those instructions.
    const working = (metrics.workingThreads ?? 1) / (metrics.activeThreads ?? 1);
    const isLong = share >= LEAST_WAIT;
    const steps = (metrics.compute ?? 0) >= thresholds.low && worksInSteps(metrics);
    if ((!isLong && !steps) || metrics.compute === undefined) return null;
    const serial =
      listing !== null &&
      total(listing.sites, (site) => (site.threads > 0 && !site.sass.startsWith("@") ? alone(site) : 0)) >=
        SERIAL.share * listing.executed;
    return {
      gain: Math.min(
        1 - Math.min((1 - REMOVED * share) * working, isLong ? 1 : KEPT_OF_STEPS),
        headroom(metrics.dram, metrics.l2, (mathPercent(metrics) ?? 0) * working),
      ),
      evidence: { stallPercent: 100 * share, isLong, serial, steps },
      weight: serial ? alone : isLong ? costIf(OPCODES.barrier) : executedIf(OPCODES.sharedStore),
      symptom: "barrier-wait",
    };
  },
};
