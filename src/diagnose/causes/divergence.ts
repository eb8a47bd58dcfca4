import type { Metrics } from "../../gpu/metrics.js";
import { laneShare, WARP } from "../../gpu/occupancy.js";
import { sum } from "../../support/collections.js";
import { headroom, load } from "../gain.js";
import { MOSTLY, NEARLY_ALL, REAL_SHARE } from "../levels.js";
import { worksInSteps } from "../signs/shared-steps.js";
import { divisionTest, isExactMath } from "../source/expansions.js";
import { type Listing, total, type Weight } from "../source/listing.js";
import type { Detection, Rule } from "./rule.js";

export interface Evidence {
  working?: number;
  lanes?: number;
  branchPercent?: number;
  branches?: number | undefined;
  divergentBranches?: number | undefined;
}

/** Only the legacy profiler's logs count branches and no threads. */
function byBranchCounts({ branches, divergentBranches }: Metrics): Detection<Evidence> | null {
  const share = branches && divergentBranches !== undefined ? divergentBranches / branches : 0;
  return share < REAL_SHARE
    ? null
    : { gain: null, evidence: { branchPercent: 100 * share, branches, divergentBranches } };
}

/**
 * The compiler turns short branches into predicates, and also predicates off a math function's rare cases for a
 * whole warp. Either costs only an issue slot, so it counts only where issue slots are the limit.
 */
function threadsAtWork(metrics: Metrics): number | undefined {
  const { activeThreads, workingThreads, issue = 0, compute = 0 } = metrics;
  // The idle threads of a reduction's later steps go with its barriers, and not by arranging them differently.
  return issue >= NEARLY_ALL * compute && !worksInSteps(metrics) ? (workingThreads ?? activeThreads) : activeThreads;
}

/** Threads a warp, on average, that sit out one path inside a math function. The user's own branches do not cause that. */
function idleInFunctions(listing: Listing): number {
  const divides = divisionTest(listing);
  const idle = listing.groups
    .filter((sites) => isExactMath(sites) || divides(sites))
    .map((sites) => {
      const entering = Math.max(...sites.map(({ threads, executed: count }) => threads / (count || 1)));
      return total(sites, (site) => entering * site.executed - site.threads);
    });
  return sum(idle) / listing.executed;
}

/** The branches at which warps split; where the compiler predicated them instead, the idle threads. */
function whereItSplits({ sites }: Listing): Weight {
  const splits: Weight = ({ divergentBranches }) => divergentBranches;
  return total(sites, splits) > 0 ? splits : ({ executed, threads }) => WARP * executed - threads;
}

/** Threads of a warp take different paths, and the warp issues each path in turn. */
export const divergence: Rule<"divergence", Evidence> = {
  id: "divergence",
  explains: ["busy-unit"],
  notable: true,
  canCheck: ({ metrics }) => (metrics.activeThreads ?? metrics.divergentBranches) !== undefined,
  find({ metrics, listing, residency, thresholds }) {
    const { compute, memory = 0, dram, l2 } = metrics;
    const counted = threadsAtWork(metrics);
    if (counted === undefined) return byBranchCounts(metrics);
    const working = counted + (listing ? idleInFunctions(listing) : 0);
    // Lanes that the block has no threads for are a matter of block size.
    const lanes = WARP * laneShare(residency.threads);
    if (working / lanes > MOSTLY) return null;
    const evidence = { working, lanes };
    if (compute === undefined) return { gain: null, evidence };
    // Load and store instructions count as memory throughput too, and those do become fewer.
    const room = headroom(dram, l2, memory > compute + thresholds.gap ? memory : 0);
    const gain = Math.min((1 - working / lanes) * load(compute), room);
    return { gain, evidence, weight: listing ? whereItSplits(listing) : undefined };
  },
};
