import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { leavesGpuEmpty, leavesSmsIdle } from "../classify.js";
import { dramTime, load } from "../gain.js";
import { FEW_LOADS, REAL_SHARE, REPEATS } from "../levels.js";
import type { MatrixSubject } from "../matrix/matrix-kernel.js";
import type { Residency } from "../residency.js";
import { perWarp, type Subject } from "../subject.js";
import type { Detection, Rule } from "./rule.js";

export interface Evidence {
  blocks: number | null;
  sms: number | null;
  waves: number | null;
  idleSms: number;
  threadsPerWave: number | null;
  launchThreads: number | null;
  /** What a tensor-core kernel can split among more blocks: the depth K of a product, or attention's keys. */
  split?: "depth" | "keys";
  /** Why its blocks may have no work to give away. */
  indivisible?: "steps" | "one-item" | undefined;
}

/**
 * From a real share of a wave, and this many loads a thread, loading ahead fills the memory system. It then beats
 * splitting the loop, which keeps only this part of its gain after joining the parts. Fitted on the field set.
 */
const LOAD_AHEAD = { loads: 64, splitting: 0.9 };
/** The labelled elementwise kernels stay under this, and predator_prey does not. */
const INSTRUCTIONS_FOR_ONE_ITEM = 200;

function gridEvidence({ blocks, sms, waves, threadsPerWave, threads }: Residency): Evidence {
  const idleSms = blocks !== null && sms !== null && blocks < sms ? sms - blocks : 0;
  return { blocks, sms, waves, idleSms, threadsPerWave, launchThreads: blocks && threads && blocks * threads };
}

function indivisible(subject: Subject): Evidence["indivisible"] {
  const { loadRequests, sharedStores = 0, globalLoads = 0, idealGlobalSectors = globalLoads } = subject.metrics;
  const { blocks, sharedBytes } = subject.residency;
  if (!loadRequests || !blocks) return undefined;
  // A tile is loaded once, perhaps with a halo, and stored once for each load. Further stores are its steps.
  const loadsOnce = (Math.min(globalLoads, idealGlobalSectors) * SECTOR_BYTES) / blocks <= REPEATS * (sharedBytes ?? 0);
  if (loadsOnce && sharedStores >= REPEATS * loadRequests) return "steps";
  const length = perWarp(subject, subject.metrics.instructions) ?? Number.POSITIVE_INFINITY;
  const isOneItem = (perWarp(subject, loadRequests) ?? 0) <= FEW_LOADS && length <= INSTRUCTIONS_FOR_ONE_ITEM;
  return isOneItem ? "one-item" : undefined;
}

/** Too few blocks to give every SM its share of warps. */
export const smallGrid: Rule<"small-grid", Evidence> = {
  id: "small-grid",
  lineless: true,
  explains: ["memory-wait", "unused-gpu"],
  ofTheCall: true,
  canCheck: ({ residency }) => residency.waves !== null,
  find(subject) {
    const { metrics, residency, library, thresholds, peakPercent: peak, rampShare: ramp } = subject;
    const evidence = gridEvidence(residency);
    const { waves, blocks, sms, idleSms } = evidence;
    // SMs that are busy while half full lack no warps, nor do those of a library's product. Only idle ones are lost.
    const starved = subject.class === "launch-starved" && !(sms && library?.tile);
    if (!leavesGpuEmpty(residency, thresholds) || (!starved && idleSms === 0)) return null;
    const reason = subject.origin === "own" ? indivisible(subject) : undefined;
    if (reason) return { gain: null, evidence: { ...evidence, indivisible: reason }, explains: [], later: true };

    const filled = starved ? (waves ?? (blocks ?? 0) / (sms ?? Number.POSITIVE_INFINITY)) : 1 - idleSms / (sms ?? 1);
    // A few more loads in flight for each thread then fill the memory system, and need no more parallel work.
    const canLoadAhead =
      idleSms === 0 && filled >= REAL_SHARE && (perWarp(subject, metrics.loadRequests) ?? 0) >= LOAD_AHEAD.loads;
    const gain = Math.max(0, 1 - ramp - Math.max((1 - ramp) * filled, load(peak ?? 0)));
    return {
      gain: peak === undefined ? null : gain * (canLoadAhead ? LOAD_AHEAD.splitting : 1),
      ...(canLoadAhead && { explains: ["unused-gpu"] }),
      evidence,
      symptom: idleSms === 0 ? "few-warps" : undefined,
      always: starved,
      atMost: true,
    };
  },
};

/** One block of a tensor-core kernel fills an SM, so its grid is small only with fewer tiles than SMs. */
export function fewTiles(subject: MatrixSubject): Detection<Evidence> | null {
  const { metrics, residency, matrix, rampShare: ramp } = subject;
  const { blocks, sms } = residency;
  if (!blocks || !sms || !leavesSmsIdle(residency)) return null;
  // Adding up the parts takes a second launch, or as long.
  const time = Math.max(((1 - ramp) * blocks) / sms, dramTime(metrics), load(metrics.l2 ?? 0)) + 2 * ramp;
  return {
    gain: Math.max(0, 1 - time),
    evidence: { ...gridEvidence(residency), split: matrix.softmax ? "keys" : "depth" },
    atMost: true,
  };
}
