// After a change, a tensor-core kernel runs as fast as a good one of its kind, unless another unit then holds it back.

import { highest } from "../../support/collections.js";
import { dramTime, load, overlapped } from "../gain.js";
import { activeShare } from "../loads.js";
import { asIf } from "../subject.js";
import { type MatrixSubject, peakShare } from "./matrix-kernel.js";

// Fitted on the twins of the tensor sets and on the sweep of a Triton product, all on Hopper.
/** The share of its pipe that `mma.sync` usually fills on a GPU that is built for newer instructions. */
const USUAL_WHEN_OLD = 0.5;
/** Fed by TMA, as the libraries' kernels are, a product gets this much further than usual. */
const WITH_TMA = 1.13;
/** Warps take turns between products and softmax: the pipe's share while they multiply, and the cost of the rest. */
const SOFTMAX = { faster: 1.2, cost: 1.1 };
/** The SMs of a large grid are active for this share of the time. */
const FULLY_ACTIVE = 0.95;
/** The bytes a cycle that one SM would fetch from L2 at 100% of L2's throughput. */
const FETCH_PER_CYCLE = 56;

/** The share of the GPU that the grid keeps at work. */
export function filledShare({ metrics }: MatrixSubject): number {
  return Math.min(1, (activeShare(metrics) || 1) / FULLY_ACTIVE);
}

/** The load of the SMs' own links to L2 while they work, in percent. Unlike L2's, it leaves out misses. */
export function fetchPercent(subject: MatrixSubject): number | undefined {
  const { metrics, residency } = subject;
  const { bytesFromL2, cycles } = metrics;
  if (bytesFromL2 === undefined || !cycles || !residency.sms) return undefined;
  return (100 * bytesFromL2) / (FETCH_PER_CYCLE * residency.sms * cycles * filledShare(subject));
}

/** The share of today's time that the arithmetic needs in a good kernel, with today's instructions or the newest. */
export function arithmeticTime(subject: MatrixSubject, newest = false): number {
  const { matrix, cores, metrics, origin } = subject;
  const isOld = matrix.mma === "mma.sync" && cores.syncShare < 1 && !metrics.fp64Tensor;
  const hasTma = matrix.loads === "TMA" || (newest && origin === "library");
  const usual = cores.usualShare * (hasTma && cores.syncShare < 1 ? WITH_TMA : 1);
  // Where the load is in doubt, the highest that it can be keeps a gain from being too high.
  const pipe = ((matrix.mayReadHalf ? 2 : 1) * (matrix.tensorPercent ?? metrics.compute ?? 0)) / 100;
  const products =
    isOld && newest ? peakShare(subject, matrix.mma, cores) / usual : pipe / (isOld ? USUAL_WHEN_OLD : usual);
  return Math.max(products, products / SOFTMAX.faster + (SOFTMAX.cost * (metrics.sfu ?? 0)) / 100);
}

/** What is left after a change. Each is a share of today's time, and is as today unless given. */
interface MatrixRemainder {
  arithmetic?: number;
  dram?: number;
  /** The share of the instructions, and of the traffic through L2 and through L1, that stays. */
  instructions?: number;
  l2?: number;
  l1?: number;
  others?: number[];
}

export function matrixGain(subject: MatrixSubject, remainder: MatrixRemainder): number {
  const { metrics } = subject;
  const { arithmetic = arithmeticTime(subject), dram, instructions = 1, l2 = 1, l1 = 1, others = [] } = remainder;
  const filled = filledShare(subject);
  const fetching = l2 * load(highest(fetchPercent(subject), l2 === 1 && dram === undefined ? metrics.l2 : 0) ?? 0);
  // The units of one SM get in each other's way. DRAM is a limit apart, which stages hide in full.
  const inSm = overlapped([
    arithmetic / filled,
    (instructions * load(metrics.issue ?? 0)) / filled,
    fetching,
    l1 * load(metrics.l1 ?? 0),
    ...others,
  ]);
  return Math.max(0, 1 - Math.max(inSm, dram ?? dramTime(metrics)) - subject.rampShare);
}

/** The most that any one change to the kernel's loads and stores can save. */
export function bestGain(subject: MatrixSubject, newest = false): number {
  return matrixGain(subject, { arithmetic: arithmeticTime(subject, newest), instructions: 0, l2: 0, l1: 0 });
}

/** What a good kernel of its kind would save, with the newest instructions and every SM at work. */
export function gainToBest(subject: MatrixSubject): number {
  // Without DRAM's bytes, nothing shows that its traffic is needed.
  const dram = subject.dramBytes === undefined ? 0 : subject.metrics.dram;
  return bestGain(asIf(subject, { activeCycles: undefined, dram }), true);
}
