import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { highest } from "../../support/collections.js";
import { gainLeaving, load, NEAR_BUSIEST } from "../gain.js";
import { FEW_LOADS, KEPT_HALF, LOOP_SHARE, NEARLY_HALF, REPEATS } from "../levels.js";
import { arithmeticShare } from "../loads.js";
import { streamsNarrowData } from "../signs/load-width.js";
import { executedIf } from "../source/listing.js";
import { hasSourceRules, perWarp, type Subject, showsWaste } from "../subject.js";
import type { Detection, Rule } from "./rule.js";

export interface LoadEvidence {
  /** The next step: tiles in shared memory, several outputs a thread, wider loads, or a sum kept in a register. */
  step: "tiles" | "outputs" | "wider" | "register";
  /** How many times the kernel asks for each byte that DRAM moves. */
  times: number | undefined;
  /** It is more often than that. */
  isCapped?: boolean;
  /** Of the instructions. */
  loadPercent: number | undefined;
  shared: boolean;
  storesPerThread: number | undefined;
}

/** Of a kernel on the tensor cores. */
export interface TileEvidence {
  /** The next step: a tile in shared memory for each block, a larger one, or a larger part of it for each warp. */
  step: "block-tiles" | "larger-tiles" | "warp-tiles";
  attention: boolean;
  /** The largest tile whose sums fit in registers. */
  largest: string;
  tileSide: number | undefined;
  /** It is L2 that is busy, and not L1 and shared memory. */
  fromL2: boolean;
  pathPercent: number | undefined;
}

export type Evidence = LoadEvidence | TileEvidence;

/** Data that stays in L2 makes any larger figure meaningless. */
const MOST_TIMES = 1000;
/** A thread with one output does at most one FMA for each load, and one with 2 by 2 outputs does two. */
const FMAS_WITH_SEVERAL_OUTPUTS = 1.8;
// Fitted on the products, convolutions and stencils of the everyday, field and ladders sets.
/** Data that is asked for this often comes from far apart, so it needs staging. Less is a window that slides. */
const TIMES_FOR_TILES = 100;
/** Percent of the FP32 peak that a kernel reaches with several outputs a thread, short of a library's tuning. */
const TILED_PERCENT = 46;
/** The part of the loads that then stays, and the least part of the instructions and of the arithmetic's time. */
const KEPT = { loads: 0.22, instructions: 0.3, time: 0.4 };

const loads = executedIf("globalLoad", "sharedLoad");

function timesRequested({ dramBytes: moved }: Subject, sectors: number | undefined): number | undefined {
  return sectors !== undefined && moved !== undefined ? (sectors * SECTOR_BYTES) / (moved || 1) : undefined;
}

/** A pointer that may alias the inputs makes the compiler store a running sum on every turn of the loop. */
function inStoredSum(subject: Subject): Detection<Evidence> | null {
  const { metrics } = subject;
  const { storeRequests = 0, loadRequests = 0, globalStores, globalSectors, idealGlobalSectors = 0, l1 = 0 } = metrics;
  const storesPerThread = perWarp(subject, storeRequests) ?? 0;
  const times = (timesRequested(subject, globalStores) ?? 0) * (globalSectors ? idealGlobalSectors / globalSectors : 1);
  const isEveryTurn = loadRequests >= storeRequests && loadRequests <= FEW_LOADS * storeRequests;
  if (storesPerThread < REPEATS || times < REPEATS || !isEveryTurn) return null;
  return {
    gain: gainLeaving(subject, { others: [load((l1 * loadRequests) / (loadRequests + storeRequests))] }),
    evidence: { step: "register", times, loadPercent: undefined, shared: false, storesPerThread },
    weight: executedIf("globalStore"),
  };
}

function inRepeatedLoads(subject: Subject): Detection<Evidence> | null {
  const { metrics, thresholds } = subject;
  const { loadRequests, sharedLoads = 0, sharedStores = 0, instructions, issue = 0, compute = 0 } = metrics;
  if (loadRequests === undefined || !instructions) return null;
  const shared = sharedLoads > loadRequests;
  const times = shared
    ? sharedLoads / (sharedStores || 1)
    : timesRequested(subject, metrics.idealGlobalSectors ?? metrics.globalLoads);
  const share = (loadRequests + sharedLoads) / instructions;
  const path = highest(metrics.lsu, metrics.l1, metrics.l2, metrics.constantCache) ?? 0;
  const isRepeated = (times ?? 0) >= REPEATS && (perWarp(subject, loadRequests + sharedLoads) ?? 0) >= REPEATS;
  const isLimit =
    path >= 100 * NEARLY_HALF && path >= NEAR_BUSIEST * compute && (share >= LOOP_SHARE || path >= thresholds.roof);
  if (!isRepeated || !isLimit || streamsNarrowData(subject)) return null;
  const [single = 0, double = 0] = [arithmeticShare(metrics, "fp32"), arithmeticShare(metrics, "fp64")];
  const arithmetic = (issue * (single + 2 * double)) / TILED_PERCENT;
  // Each load that goes takes its address arithmetic with it.
  const kept = 1 - 2 * share;
  const hasSeveralOutputs = shared && single + double >= FMAS_WITH_SEVERAL_OUTPUTS * share;
  const step = hasSeveralOutputs ? "wider" : !shared && (times ?? 0) >= TIMES_FOR_TILES ? "tiles" : "outputs";
  return {
    gain: gainLeaving(subject, {
      instructions: Math.max(KEPT.instructions, kept),
      others: [Math.min(arithmetic, Math.max(KEPT.time, kept)), KEPT.loads * load(path)],
      regrids: true,
    }),
    evidence: {
      step,
      times: times && Math.min(times, MOST_TIMES),
      ...((times ?? 0) > MOST_TIMES && { isCapped: true }),
      loadPercent: 100 * share,
      shared,
      storesPerThread: undefined,
    },
    weight: loads,
    symptom: "busy-unit",
  };
}

/** A details page counts no loads, but shows the load/store pipe full while its rules find no waste. */
function inFullPipe(subject: Subject): Detection<Evidence> | null {
  const { l1 = 0, compute = 0, issue = 100, dram = 100, loadRequests } = subject.metrics;
  if (loadRequests !== undefined || !hasSourceRules(subject) || l1 < subject.thresholds.roof) return null;
  if (compute < NEAR_BUSIEST * l1 || issue >= NEAR_BUSIEST * compute || dram >= compute / 2) return null;
  return {
    gain: gainLeaving(subject, { instructions: KEPT_HALF, others: [KEPT.loads * load(l1)], regrids: true }),
    evidence: { step: "outputs", times: undefined, loadPercent: undefined, shared: false, storesPerThread: undefined },
    weight: loads,
    symptom: "busy-unit",
  };
}

/** The same data is loaded or stored again and again, so the caches are busy while DRAM and the arithmetic wait. */
export const reuse: Rule<"reuse", Evidence> = {
  id: "reuse",
  ownOnly: true,
  explains: ["memory-wait", "barrier-wait"],
  canCheck: ({ metrics }) => metrics.loadRequests !== undefined,
  find: (subject) =>
    showsWaste(subject) ? (inStoredSum(subject) ?? inRepeatedLoads(subject) ?? inFullPipe(subject)) : null,
};
