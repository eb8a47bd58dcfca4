import { leavesGpuEmpty } from "../classify.js";
import { headroom, peakPercent } from "../subject.js";
import type { Rule } from "./rule.js";

interface Evidence {
  blocks: number | null;
  sms: number | null;
  waves: number | null;
  idleSms: number;
  threadsPerWave: number | null;
  launchThreads: number | null;
}

/** Too few blocks to give every SM its share of warps. */
export const smallGrid: Rule<"small-grid", Evidence> = {
  id: "small-grid",
  explains: ["memory-wait", "unused-gpu"],
  ofTheCall: true,
  canCheck: ({ residency }) => residency.waves !== null,
  find({ metrics, residency, thresholds, class: kernelClass }) {
    const { waves, blocks, sms, threadsPerWave, threads } = residency;
    const peak = peakPercent(metrics);
    const idleSms = blocks !== null && sms !== null && blocks < sms ? sms - blocks : 0;
    // SMs that are busy while half full lack no warps; only those with no block at all are lost.
    const starved = kernelClass === "launch-starved";
    if (!leavesGpuEmpty(residency, thresholds) || (!starved && idleSms === 0)) return null;
    const filled = starved ? (waves ?? (blocks ?? 0) / (sms ?? Number.POSITIVE_INFINITY)) : 1 - idleSms / (sms ?? 1);
    return {
      gain: peak === undefined ? null : Math.min(1 - filled, headroom(peak)),
      evidence: { blocks, sms, waves, idleSms, threadsPerWave, launchThreads: blocks && threads && blocks * threads },
      always: starved,
    };
  },
};
