import type { Limiter } from "../../gpu/occupancy.js";
import { leavesGpuEmpty } from "../classify.js";
import { headroom } from "../gain.js";
import { MOST } from "../levels.js";
import { activeShare } from "../loads.js";
import { stallShare } from "../stalls.js";
import type { Subject } from "../subject.js";
import type { Detection, Rule } from "./rule.js";

/** A resource's cap on occupancy. */
interface Cap {
  occupancy: number;
  blocksPerSm: number | null;
  /** Registers and shared memory set the same cap. */
  tied: boolean;
  /** It cannot bind, since the grid is under one wave. */
  dormant?: boolean;
}

export interface RegistersEvidence extends Cap {
  registers: number | undefined;
}

export interface SharedMemoryEvidence extends Cap {
  sharedBytes: number | null;
}

/** While warps mostly wait, throughput grows with their number, until a unit reaches its roof. */
export function gainFromMoreWarps({ metrics, peakPercent: peak }: Subject, occupancy: number): number | null {
  if (peak === undefined) return null;
  // More warps do nothing for an SM that is idle, so judge the load while it is active.
  return Math.min(1 - occupancy / 100, headroom(peak / (activeShare(metrics) || 1)));
}

function cappedBy<Own>(limiter: Limiter, subject: Subject, evidence: Own): Detection<Own & Cap> | null {
  const { residency, thresholds } = subject;
  const { occupancy, limiters, waves, blocksPerSm } = residency;
  if (!limiters.includes(limiter) || occupancy === null || occupancy > thresholds.lowOccupancy) return null;
  // Half occupancy suits most kernels, so at the threshold itself the warps must be seen waiting for memory.
  if (occupancy === thresholds.lowOccupancy && (stallShare(subject.metrics, "memory") ?? 0) < MOST) return null;
  const shown = { ...evidence, occupancy, blocksPerSm, tied: limiters.length > 1 };
  if (waves === null || waves >= 1) return { gain: gainFromMoreWarps(subject, occupancy), evidence: shown };
  // Under one wave every block is resident already.
  return leavesGpuEmpty(residency, thresholds)
    ? { gain: 0, evidence: { ...shown, dormant: true }, always: subject.class === "launch-starved" }
    : null;
}

const CAP: Omit<Rule, "id" | "find"> = {
  lineless: true,
  explains: ["memory-wait"],
  perKernel: true,
  canCheck: ({ residency }) => residency.limiters.length > 0,
};

export const registers: Rule<"registers", RegistersEvidence> = {
  ...CAP,
  id: "registers",
  find: (subject) => cappedBy("registers", subject, { registers: subject.metrics.registers }),
};

export const sharedMemory: Rule<"shared-memory", SharedMemoryEvidence> = {
  ...CAP,
  id: "shared-memory",
  find: (subject) => cappedBy("shared-memory", subject, { sharedBytes: subject.residency.sharedBytes }),
};
