import { headroom } from "../gain.js";
import { costIf, total, type Weight } from "../source/listing.js";
import { OPCODES } from "../source/sass.js";
import { knowsStall, stallShare } from "../stalls.js";
import { mathPercent } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  stallPercent: number;
  /** A thread or two work while the rest of the block waits. */
  serial: boolean;
}

const LEAST_WAIT = 0.25;
/** The part of the waiting that goes; the block still has to meet once or twice. */
const REMOVED = 0.75;
const MOST_WORKING_IN_TREE = 0.6;
const LEAST_SERIAL = 0.3;

const MOST_SERIAL_THREADS = 2;

const alone: Weight = ({ executed, threads }) => (threads <= executed * MOST_SERIAL_THREADS ? executed : 0);

/** Warps wait at `__syncthreads()` for the few that still have work. */
export const barrier: Rule<"barrier", Evidence> = {
  id: "barrier",
  explains: ["busy-unit"],
  canCheck: ({ kernel, metrics }) => knowsStall(metrics, kernel.hasRules, "barrier"),
  find({ metrics, listing }) {
    const share = stallShare(metrics, "barrier") ?? 0;
    // In a tree through shared memory most threads are predicated off, and shuffles need none of those instructions.
    const working = (metrics.workingThreads ?? 1) / (metrics.activeThreads ?? 1);
    const isTree = working <= MOST_WORKING_IN_TREE && (metrics.sharedLoads ?? 0) > (metrics.loadRequests ?? 0);
    if (share < (isTree ? LEAST_WAIT / 2 : LEAST_WAIT) || metrics.compute === undefined) return null;
    const serial =
      listing !== null &&
      total(listing.sites, (site) => (site.threads > 0 && !site.sass.startsWith("@") ? alone(site) : 0)) >=
        LEAST_SERIAL * listing.executed;
    return {
      gain: Math.min(
        1 - (1 - REMOVED * share) * working,
        headroom(metrics.dram, metrics.l2, (mathPercent(metrics) ?? 0) * working),
      ),
      evidence: { stallPercent: 100 * share, serial },
      weight: serial ? alone : costIf(OPCODES.barrier),
      symptom: "barrier-wait",
    };
  },
};
