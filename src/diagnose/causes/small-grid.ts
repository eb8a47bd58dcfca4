import { leavesGpuEmpty } from "../classify.js";
import { headroom } from "../gain.js";
import { peakPercent, perWarp } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  blocks: number | null;
  sms: number | null;
  waves: number | null;
  idleSms: number;
  threadsPerWave: number | null;
  launchThreads: number | null;
}

/**
 * From this share of a wave, and this many loads a thread, loading ahead fills the memory system. It then beats
 * splitting the loop, which keeps only this part of its gain after joining the parts. Fitted on the field set.
 */
const LOAD_AHEAD = { filled: 0.25, loads: 64, splitting: 0.9 };

/** Too few blocks to give every SM its share of warps. */
export const smallGrid: Rule<"small-grid", Evidence> = {
  id: "small-grid",
  lineless: true,
  explains: ["memory-wait", "unused-gpu"],
  ofTheCall: true,
  canCheck: ({ residency }) => residency.waves !== null,
  find(subject) {
    const { metrics, residency, thresholds, class: kernelClass } = subject;
    const { waves, blocks, sms, threadsPerWave, threads } = residency;
    const peak = peakPercent(metrics);
    const idleSms = blocks !== null && sms !== null && blocks < sms ? sms - blocks : 0;
    // SMs that are busy while half full lack no warps; only those with no block at all are lost.
    const starved = kernelClass === "launch-starved";
    if (!leavesGpuEmpty(residency, thresholds) || (!starved && idleSms === 0)) return null;
    const filled = starved ? (waves ?? (blocks ?? 0) / (sms ?? Number.POSITIVE_INFINITY)) : 1 - idleSms / (sms ?? 1);
    // A few more loads in flight for each thread then fill the memory system, and need no more parallel work.
    const canLoadAhead =
      idleSms === 0 && filled >= LOAD_AHEAD.filled && (perWarp(subject, metrics.loadRequests) ?? 0) >= LOAD_AHEAD.loads;
    return {
      gain:
        peak === undefined ? null : Math.min(1 - filled, headroom(peak)) * (canLoadAhead ? LOAD_AHEAD.splitting : 1),
      ...(canLoadAhead && { explains: ["unused-gpu"] }),
      evidence: { blocks, sms, waves, idleSms, threadsPerWave, launchThreads: blocks && threads && blocks * threads },
      symptom: idleSms === 0 ? "few-warps" : undefined,
      always: starved,
    };
  },
};
