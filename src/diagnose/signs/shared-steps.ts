// Reductions and scans that work in steps through shared memory, with a barrier after each.
import type { Metrics } from "../../gpu/metrics.js";
import { stallShare } from "../stalls.js";

/** A tile is stored once for each load from global memory (sgemm_shared), and a scan once a step (scan_2). */
const LEAST_STEPS = 3;
/** Each step of a tree switches off half of the threads. Fitted between reduce_3 and conv_3. */
const MOST_WORKING = 0.7;
/** Assumed: enough to show that it has barriers at all. */
const LEAST_WAIT = 0.03;
/** Where `bank-conflicts` begins, as in reduce_2. */
const MOST_REPLAYS = 1.25;

/** Whether the kernel works in such steps. Where they have bank conflicts, those are the first thing to remove. */
export function worksInSteps(metrics: Metrics): boolean {
  const { sharedStores = 0, sharedLoads = 0, loadRequests, sharedWavefronts = 0, idealSharedWavefronts = 0 } = metrics;
  const { workingThreads = 1, activeThreads = 1 } = metrics;
  if (!loadRequests || (stallShare(metrics, "barrier") ?? 0) < LEAST_WAIT) return false;
  const isTree = workingThreads <= MOST_WORKING * activeThreads && Math.min(sharedStores, sharedLoads) > loadRequests;
  const isScan = sharedStores >= LEAST_STEPS * loadRequests;
  return (isTree || isScan) && sharedWavefronts <= MOST_REPLAYS * idealSharedWavefronts;
}
