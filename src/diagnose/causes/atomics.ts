import {
  activeShare,
  headroom,
  load,
  peakPercent,
  type Subject,
  stallShare,
  wavefrontShare,
  workPercent,
} from "../subject.js";
import type { Finding, Rule } from "./rule.js";

interface Evidence {
  unitPercent?: number | undefined;
  trafficPercent?: number | undefined;
  sharedPercent?: number;
}

const BUSY = 40;
// Additions to one float wait for each other, which holds the unit at a third of its peak.
const BUSY_ON_ONE_ADDRESS = 15;

function inGlobalMemory({ metrics, class: kernelClass }: Subject): Finding<Evidence> | null {
  const { atomicUnit = 0, globalAtomics, globalReductions = 0, globalLoads = 0, globalStores = 0 } = metrics;
  const atomic = (globalAtomics ?? 0) + globalReductions;
  const traffic = globalAtomics === undefined ? undefined : atomic / (atomic + globalLoads + globalStores || 1);
  const peak = peakPercent(metrics) ?? 100;
  // A full GPU in which nothing but one atomic unit is at work is waiting for that unit.
  const aloneAtWork = atomicUnit >= BUSY_ON_ONE_ADDRESS && atomicUnit >= 2 * peak && kernelClass === "latency-bound";
  // An atomic that returns a value, or retries, waits out a round trip without filling the unit.
  const waiting = traffic !== undefined && traffic >= 0.5 ? (stallShare(metrics, "memoryStall") ?? 0) * traffic : 0;
  if (atomicUnit < BUSY && !aloneAtWork && waiting < 0.3) return null;
  return {
    gain: Math.max(load(atomicUnit), waiting, aloneAtWork ? (activeShare(metrics) ?? 1) : 0),
    evidence: { unitPercent: metrics.atomicUnit, trafficPercent: traffic && 100 * traffic },
  };
}

function inSharedMemory(subject: Subject): Finding<Evidence> | null {
  const share = wavefrontShare(subject, subject.metrics.sharedAtomics ?? 0) ?? 0;
  return 100 * share < BUSY / 2
    ? null
    : { gain: Math.max(share, load(subject.metrics.l1 ?? 0)), evidence: { sharedPercent: 100 * share } };
}

/** Atomics on a few addresses queue at one L2 slice, or in shared memory, while the rest of the GPU waits. */
export const atomics: Rule<"atomics", Evidence> = {
  id: "atomics",
  explains: ["memory-wait", "barrier-wait"],
  canCheck: ({ metrics }) => metrics.globalAtomics !== undefined,
  find(subject) {
    const { metrics } = subject;
    const finding = inSharedMemory(subject) ?? inGlobalMemory(subject);
    return finding && { ...finding, gain: Math.min(finding.gain ?? 1, headroom(workPercent(metrics), metrics.dram)) };
  },
};
