// Reductions and scans that work in steps through shared memory, with a barrier after each.

import type { Metrics } from "../../gpu/metrics.js";
import { MOSTLY, REPEATS } from "../levels.js";
import { stallShare } from "../stalls.js";

/** Assumed: enough to show that it has barriers at all. */
const LEAST_WAIT = 0.03;

/** Whether the kernel works in such steps. Where they have bank conflicts, those are the first thing to remove. */
export function worksInSteps(metrics: Metrics): boolean {
  const { sharedStores = 0, sharedLoads = 0, loadRequests, sharedWavefronts = 0, idealSharedWavefronts = 0 } = metrics;
  const { workingThreads = 1, activeThreads = 1 } = metrics;
  if (!loadRequests || (stallShare(metrics, "barrier") ?? 0) < LEAST_WAIT) return false;
  // Each step of a tree switches off half of the threads. A tile is stored once for each load, and a scan once a step.
  const isTree = workingThreads <= MOSTLY * activeThreads && Math.min(sharedStores, sharedLoads) > loadRequests;
  const isScan = sharedStores >= REPEATS * loadRequests;
  return (isTree || isScan) && MOSTLY * sharedWavefronts <= idealSharedWavefronts;
}
