import { gainLeaving, load } from "../gain.js";
import { IDLE_PERCENT, LONG_WAIT, MOST } from "../levels.js";
import { activeShare } from "../loads.js";
import { queuedFor } from "../signs/memory-wait.js";
import { costIf } from "../source/listing.js";
import { stallShare } from "../stalls.js";
import { type Subject, wavefrontShare } from "../subject.js";
import type { Detection, Rule } from "./rule.js";

export interface Evidence {
  shared: boolean;
  unitPercent?: number | undefined;
  isUnitBusy?: boolean;
  trafficPercent?: number | undefined;
  /** Between two atomics, where no figure shows the busiest unit. */
  cyclesEach?: number;
  sharedPercent?: number;
  /** For each instruction, where that is the only evidence. */
  waitCycles?: number | undefined;
}

/** Additions to one float wait for each other, which holds the unit at 29% (dot_3) to 35%. */
const FULL_ON_ONE_FLOAT = 25;
/** Of the time. Any less, and the remedied bins_fixed has the cause again. */
const LEAST_SHARED = 0.2;
/** A float atomic in shared memory is a loop that every thread but one repeats. Fitted on rms_norm and shared_sum. */
const RETRY = { length: 5, leastKept: 0.15 };

function inGlobalMemory(subject: Subject): Detection<Evidence> | null {
  const { metrics, thresholds, class: kernelClass } = subject;
  const { atomicUnit = 0, globalAtomics, globalReductions = 0, globalLoads = 0, globalStores = 0 } = metrics;
  const atomic = (globalAtomics ?? 0) + globalReductions;
  const traffic = globalAtomics === undefined ? undefined : atomic / (atomic + globalLoads + globalStores || 1);
  const isIdle = (subject.peakPercent ?? 100) < IDLE_PERCENT;
  // A full GPU in which nothing but one atomic unit is at work is waiting for that unit.
  const ofOneUnit = (100 * atomic) / (metrics.cycles ?? 1);
  // Older versions give only the mean of the units, which hides a full one. Each takes a sector a cycle.
  const busiest = isIdle && ofOneUnit <= 100 ? Math.max(atomicUnit, ofOneUnit) : atomicUnit;
  const aloneAtWork =
    kernelClass === "latency-bound" && busiest >= FULL_ON_ONE_FLOAT && (ofOneUnit <= atomicUnit || isIdle);
  // An atomic that returns a value waits out a round trip, and one that does not holds its warp at the exit.
  const stalled = stallShare(metrics, "memory", "drain", "queue", "mio", "short") ?? 0;
  const waiting =
    (traffic ?? 0) >= MOST || (atomic > 0 && isIdle && (stallShare(metrics, "drain") ?? 0) >= LONG_WAIT) ? stalled : 0;
  if (atomicUnit < thresholds.roof / 2 && !aloneAtWork && waiting < LONG_WAIT) return null;
  const share = Math.max(load(atomicUnit), waiting, aloneAtWork ? (activeShare(metrics) ?? 1) : 0);
  return {
    gain: gainLeaving(subject, { others: [1 - share] }),
    evidence: {
      shared: false,
      unitPercent: metrics.atomicUnit,
      isUnitBusy: atomicUnit >= IDLE_PERCENT,
      trafficPercent: traffic && 100 * traffic,
      ...(aloneAtWork && atomicUnit < IDLE_PERCENT && { cyclesEach: 100 / ofOneUnit }),
    },
  };
}

function inSharedMemory(subject: Subject): Detection<Evidence> | null {
  const { sharedAtomics = 0, sharedAtomicInstructions = 0, instructions = 1, l1 = 0 } = subject.metrics;
  const share = wavefrontShare(subject, sharedAtomics) ?? 0;
  if (share < LEAST_SHARED) return null;
  const kept = Math.max(RETRY.leastKept, 1 - (RETRY.length * sharedAtomicInstructions) / instructions);
  return {
    gain: gainLeaving(subject, { instructions: kept, others: [1 - Math.max(share, load(l1))] }),
    evidence: { shared: true, sharedPercent: 100 * share },
    // They hold up no load from global memory.
    explains: ["barrier-wait", "busy-unit"],
  };
}

/** Atomics on a few addresses queue at one L2 slice, or in shared memory, while the rest of the GPU waits. */
export const atomics: Rule<"atomics", Evidence> = {
  id: "atomics",
  explains: ["memory-wait", "barrier-wait", "busy-unit"],
  canCheck: ({ metrics }) => metrics.globalAtomics !== undefined,
  find(subject) {
    const found =
      inSharedMemory(subject) ?? inGlobalMemory(subject) ?? queuedFor("atomics", subject, { shared: false });
    return found && { ...found, weight: costIf("atomic") };
  },
};
