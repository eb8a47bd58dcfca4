import { ARCHITECTURES } from "../../gpu/architectures.js";
import { chipOf } from "../../gpu/chips.js";
import { matrixGain } from "../matrix/matrix-gain.js";
import type { MatrixKernel, MatrixSubject } from "../matrix/matrix-kernel.js";
import { costIf } from "../source/listing.js";
import { OPCODES } from "../source/sass.js";
import { knowsStall, stallShare } from "../stalls.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  loads: MatrixKernel["loads"];
  /** The loads go through registers, and so cannot run ahead by themselves. */
  synchronous: boolean;
  /** The GPU has `cp.async`. */
  canCopyAhead: boolean;
  stallPercent: number;
}

/** The well-fed attention kernels of the tensor set wait less than this for loads and barriers. */
const LEAST_WAIT = 0.35;
/** A block with more of its SM's shared memory has no room to go from two stages to three. */
const MOST_SHARED = 2 / 3;

/** The tensor cores wait while each tile is loaded, although no memory level is full. */
export const pipelining: Rule<"pipelining", Evidence, MatrixSubject> = {
  id: "pipelining",
  ownOnly: true,
  canCheck: ({ kernel, metrics }) => knowsStall(metrics, kernel.hasRules, "memory"),
  find(subject) {
    const { metrics, matrix, residency, listing } = subject;
    const { loads, warpSpecialised } = matrix;
    // A producer's warps wait at barriers by design.
    const barrier = warpSpecialised ? [] : (["barrier"] as const);
    const waiting = stallShare(metrics, "memory", "queue", ...barrier) ?? 0;
    const synchronous = loads === "registers" || loads === "direct";
    const room = MOST_SHARED * (ARCHITECTURES.get(residency.cc ?? "")?.sharedBytes ?? 0);
    // `cp.async.wait_group 2` and up leave two tiles in flight. Triton commits a group for each operand.
    const isDeep =
      subject.language === "cuda" && listing?.sites.some(({ sass }) => /DEPBAR\.LE SB\d, 0x[2-9]/.test(sass));
    if (waiting < LEAST_WAIT || isDeep || (!synchronous && (residency.sharedBytes ?? 0) > room)) return null;
    // An asynchronous copy passes through L1 once and is never waited for there, unlike a load and its store.
    const staging = loads === "registers" ? (stallShare(metrics, "short") ?? 0) : 0;
    return {
      gain: matrixGain(subject, {
        l1: loads === "registers" ? 1 / 2 : 1,
        others: [Math.max(0, 1 - waiting - staging)],
      }),
      evidence: { loads, synchronous, canCopyAhead: chipOf(residency.cc).copiesAhead, stallPercent: 100 * waiting },
      weight: costIf(OPCODES.globalLoad),
      symptom: "memory-wait",
    };
  },
};
