import { type Limiter, WARP, warpsIn } from "../../gpu/occupancy.js";
import type { Finding, Rule } from "../cause.js";
import { leavesGpuEmpty } from "../classify.js";
import { activeShare, headroom, peakPercent, type Subject, stallShare } from "../subject.js";

const canCheck = ({ residency }: Subject): boolean => residency.limiters.length > 0;

/** While warps mostly wait, throughput grows with their number, until a unit reaches its roof. */
function gainFromMoreWarps({ metrics }: Subject, occupancy: number): number | null {
  const peak = peakPercent(metrics);
  if (peak === undefined) return null;
  // More warps do nothing for an SM that is idle, so judge the load while it is active.
  return Math.min(1 - occupancy / 100, headroom(peak / (activeShare(metrics) || 1)));
}

function cappedBy(limiter: Limiter, subject: Subject, evidence: Finding["evidence"]): Finding | null {
  const { residency, thresholds } = subject;
  const { occupancy, limiters, waves, blocksPerSm } = residency;
  if (!limiters.includes(limiter) || occupancy === null || occupancy > thresholds.lowOccupancy) return null;
  // Half occupancy suits most kernels, so at the threshold itself the warps must be seen waiting for memory.
  if (occupancy === thresholds.lowOccupancy && (stallShare(subject.metrics, "memoryStall") ?? 0) < 0.5) return null;
  const shown = { ...evidence, occupancy, blocksPerSm, tied: limiters.length > 1 };
  if (waves === null || waves >= 1) return { gain: gainFromMoreWarps(subject, occupancy), evidence: shown };
  // Under one wave every block is resident already.
  return leavesGpuEmpty(residency, thresholds)
    ? { gain: 0, evidence: { ...shown, dormant: true }, always: subject.class === "launch-starved" }
    : null;
}

export const registers: Rule = {
  id: "registers",
  canCheck,
  find: (subject) => cappedBy("registers", subject, { registers: subject.metrics.registers }),
};

export const sharedMemory: Rule = {
  id: "shared-memory",
  canCheck,
  find: (subject) => cappedBy("shared-memory", subject, { sharedBytes: subject.residency.sharedBytes }),
};

/** The share of its warps' lanes that a block has threads for. */
export function laneShare(threads: number | null): number {
  return threads ? threads / (warpsIn(threads) * WARP) : 1;
}

/** Blocks so small that lanes stay empty, or that the SM runs out of block slots before warp slots. */
export const blockSize: Rule = {
  id: "block-size",
  canCheck: ({ residency }) => residency.threads !== null,
  find(subject) {
    const { metrics, residency, thresholds } = subject;
    const { threads, occupancy, limiters, waves } = residency;
    const lanes = laneShare(threads);
    const outOfSlots =
      limiters[0] === "blocks" && occupancy !== null && occupancy <= thresholds.lowOccupancy && (waves ?? 1) >= 1;
    if (lanes > 0.8 && !outOfSlots) return null;
    const evidence = {
      threads,
      lanePercent: lanes < 1 ? 100 * lanes : null,
      occupancy,
      outOfSlots,
      blocksPerSm: residency.blocksPerSm,
    };
    if (peakPercent(metrics) === undefined) return { gain: null, evidence };
    // Empty lanes still take issue slots and pipe cycles, so only L2 and DRAM bound this gain.
    // Tiny blocks also end faster than they can be launched, which only the achieved occupancy shows.
    const left =
      lanes * (1 - (outOfSlots ? (gainFromMoreWarps(subject, metrics.achievedOccupancy ?? occupancy) ?? 0) : 0));
    return { gain: Math.min(1 - left, headroom(metrics.dram, metrics.l2)), evidence };
  },
};
