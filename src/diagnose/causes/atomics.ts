import type { Rule } from "../cause.js";
import { headroom, load, stallShare, wavefrontShare, workPercent } from "../subject.js";

const BUSY = 40;

/** Atomics on a few addresses queue at one L2 slice, or in shared memory, while the rest of the GPU waits. */
export const atomics: Rule = {
  id: "atomics",
  canCheck: ({ metrics }) => metrics.globalAtomics !== undefined,
  find(subject) {
    const { metrics } = subject;
    const { atomicUnit = 0, globalAtomics = 0, globalReductions = 0, globalLoads = 0, globalStores = 0 } = metrics;
    const room = headroom(workPercent(metrics), metrics.dram);
    const inShared = wavefrontShare(subject, metrics.sharedAtomics ?? 0) ?? 0;
    if (100 * inShared >= BUSY) return { gain: Math.min(inShared, room), evidence: { sharedPercent: 100 * inShared } };

    const atomic = globalAtomics + globalReductions;
    const traffic = atomic / (atomic + globalLoads + globalStores || 1);
    // An atomic that returns a value, or retries, waits out a round trip without filling the unit.
    const waiting = traffic >= 0.5 ? (stallShare(metrics, "memoryStall") ?? 0) : 0;
    if (atomicUnit < BUSY && waiting < 0.5) return null;
    return {
      gain: Math.min(Math.max(load(atomicUnit), waiting * traffic), room),
      evidence: { unitPercent: metrics.atomicUnit, trafficPercent: 100 * traffic },
    };
  },
};
