import { laneShare } from "../../gpu/occupancy.js";
import { headroom } from "../gain.js";
import { gainFromMoreWarps } from "./occupancy-caps.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  threads: number | null;
  lanePercent: number | null;
  occupancy: number | null;
  outOfSlots: boolean;
  blocksPerSm: number | null;
}

/** Blocks of 128 threads or more fill more of their lanes than this: 129 of 160 at the worst. */
const MOST_LANES = 0.8;

/** Blocks so small that lanes stay empty, or that the SM runs out of block slots before warp slots. */
export const blockSize: Rule<"block-size", Evidence> = {
  id: "block-size",
  lineless: true,
  explains: ["memory-wait", "busy-unit"],
  perKernel: true,
  canCheck: ({ residency }) => residency.threads !== null,
  find(subject) {
    const { metrics, residency, thresholds } = subject;
    const { threads, occupancy, limiters, waves, blocksPerSm } = residency;
    const lanes = laneShare(threads);
    const outOfSlots =
      limiters[0] === "blocks" && occupancy !== null && occupancy <= thresholds.lowOccupancy && (waves ?? 1) >= 1;
    if (lanes > MOST_LANES && !outOfSlots) return null;
    const evidence = { threads, lanePercent: lanes < 1 ? 100 * lanes : null, occupancy, outOfSlots, blocksPerSm };
    if (subject.peakPercent === undefined) return { gain: null, evidence };
    // Empty lanes still take issue slots and pipe cycles, so only L2 and DRAM bound this gain.
    // Tiny blocks also end faster than they can be launched, which only the achieved occupancy shows.
    const left =
      lanes * (1 - (outOfSlots ? (gainFromMoreWarps(subject, metrics.achievedOccupancy ?? occupancy) ?? 0) : 0));
    return { gain: Math.min(1 - left, headroom(metrics.dram, metrics.l2)), evidence };
  },
};
