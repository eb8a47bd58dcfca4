import type { Rule } from "../cause.js";
import { WARP } from "../occupancy.js";
import { headroom, load } from "../subject.js";
import { laneShare } from "./occupancy.js";

// Bounds checks and predication leave uniform code at 27 to 31 threads of 32.
const MOST_ACTIVE = 0.75;
const LEAST_DIVERGENT_BRANCHES = 0.2;

/** Threads of a warp take different paths, and the warp issues each path in turn. */
export const divergence: Rule = {
  id: "divergence",
  canCheck: ({ metrics }) =>
    (metrics.workingThreads ?? metrics.activeThreads ?? metrics.divergentBranches) !== undefined,
  find({ metrics, residency }) {
    const { branches, divergentBranches, compute } = metrics;
    const working = metrics.workingThreads ?? metrics.activeThreads;
    if (working === undefined) {
      const share = branches && divergentBranches !== undefined ? divergentBranches / branches : 0;
      return share < LEAST_DIVERGENT_BRANCHES
        ? null
        : { gain: null, evidence: { branchPercent: 100 * share, branches, divergentBranches } };
    }
    // Lanes that the block has no threads for are a matter of block size.
    const lanes = WARP * laneShare(residency.threads);
    if (working / lanes > MOST_ACTIVE) return null;
    return {
      gain:
        compute === undefined
          ? null
          : Math.min((1 - working / lanes) * load(compute), headroom(metrics.dram, metrics.l2)),
      evidence: { working, lanes },
    };
  },
};
