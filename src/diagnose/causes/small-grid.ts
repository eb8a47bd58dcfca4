import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { libraryName } from "../../identity/library-name.js";
import { leavesGpuEmpty } from "../classify.js";
import { load, rampShare } from "../gain.js";
import type { Residency } from "../residency.js";
import { peakPercent, perWarp, type Subject } from "../subject.js";
import type { Rule } from "./rule.js";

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
 * From this share of a wave, and this many loads a thread, loading ahead fills the memory system. It then beats
 * splitting the loop, which keeps only this part of its gain after joining the parts. Fitted on the field set.
 */
const LOAD_AHEAD = { filled: 0.25, loads: 64, splitting: 0.9 };
/** A tile is stored once for each load, so half as many stores again are its steps. It may load a halo as well. */
const IN_STEPS = { stores: 1.5, tiles: 2 };
/** A thread without a loop: the labelled elementwise kernels stay under both. */
const ONE_ITEM = { loads: 4, instructions: 200 };

export function gridEvidence({ blocks, sms, waves, threadsPerWave, threads }: Residency): Evidence {
  const idleSms = blocks !== null && sms !== null && blocks < sms ? sms - blocks : 0;
  return { blocks, sms, waves, idleSms, threadsPerWave, launchThreads: blocks && threads && blocks * threads };
}

function indivisible(subject: Subject): Evidence["indivisible"] {
  const { loadRequests, sharedStores = 0, globalLoads = 0, idealGlobalSectors = globalLoads } = subject.metrics;
  const { blocks, sharedBytes } = subject.residency;
  if (!loadRequests || !blocks) return undefined;
  const loadsOnce =
    (Math.min(globalLoads, idealGlobalSectors) * SECTOR_BYTES) / blocks <= IN_STEPS.tiles * (sharedBytes ?? 0);
  if (loadsOnce && sharedStores >= IN_STEPS.stores * loadRequests) return "steps";
  const length = perWarp(subject, subject.metrics.instructions) ?? Number.POSITIVE_INFINITY;
  return (perWarp(subject, loadRequests) ?? 0) <= ONE_ITEM.loads && length <= ONE_ITEM.instructions
    ? "one-item"
    : undefined;
}

/** Too few blocks to give every SM its share of warps. */
export const smallGrid: Rule<"small-grid", Evidence> = {
  id: "small-grid",
  lineless: true,
  explains: ["memory-wait", "unused-gpu"],
  ofTheCall: true,
  canCheck: ({ residency }) => residency.waves !== null,
  find(subject) {
    const { kernel, metrics, residency, thresholds, class: kernelClass } = subject;
    const evidence = gridEvidence(residency);
    const { waves, blocks, sms, idleSms } = evidence;
    // SMs that are busy while half full lack no warps, nor do those of a library's product. Only idle ones are lost.
    const starved = kernelClass === "launch-starved" && !(sms && libraryName(kernel.name)?.tile);
    if (!leavesGpuEmpty(residency, thresholds) || (!starved && idleSms === 0)) return null;
    const reason = subject.origin === "own" ? indivisible(subject) : undefined;
    if (reason) return { gain: null, evidence: { ...evidence, indivisible: reason }, explains: [], later: true };

    const filled = starved ? (waves ?? (blocks ?? 0) / (sms ?? Number.POSITIVE_INFINITY)) : 1 - idleSms / (sms ?? 1);
    const [peak, ramp] = [peakPercent(metrics), rampShare(subject)];
    // A few more loads in flight for each thread then fill the memory system, and need no more parallel work.
    const canLoadAhead =
      idleSms === 0 && filled >= LOAD_AHEAD.filled && (perWarp(subject, metrics.loadRequests) ?? 0) >= LOAD_AHEAD.loads;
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
