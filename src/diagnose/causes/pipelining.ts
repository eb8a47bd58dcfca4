import { ARCHITECTURES } from "../../gpu/architectures.js";
import { HOLDING_WAIT, KEPT_HALF } from "../levels.js";
import { matrixGain } from "../matrix/matrix-gain.js";
import type { MatrixKernel, MatrixSubject } from "../matrix/matrix-kernel.js";
import { costIf } from "../source/listing.js";
import { stallShare } from "../stalls.js";
import { knowsStall } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  loads: MatrixKernel["loads"];
  /** The loads go through registers, and so cannot run ahead by themselves. */
  synchronous: boolean;
  /** The GPU has `cp.async`. */
  canCopyAhead: boolean;
  stallPercent: number;
}

/** A block with more of its SM's shared memory has no room to go from two stages to three. */
const MOST_SHARED = 2 / 3;

/** The tensor cores wait while each tile is loaded, although no memory level is full. */
export const pipelining: Rule<"pipelining", Evidence, MatrixSubject> = {
  id: "pipelining",
  ownOnly: true,
  canCheck: knowsStall("memory"),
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
    if (waiting < HOLDING_WAIT || isDeep || (!synchronous && (residency.sharedBytes ?? 0) > room)) return null;
    // An asynchronous copy passes through L1 once and is never waited for there, unlike a load and its store.
    const staging = loads === "registers" ? (stallShare(metrics, "short") ?? 0) : 0;
    const l1 = loads === "registers" ? KEPT_HALF : 1;
    return {
      gain: matrixGain(subject, { l1, others: [Math.max(0, 1 - waiting - staging)] }),
      evidence: { loads, synchronous, canCopyAhead: subject.chip.copiesAhead, stallPercent: 100 * waiting },
      weight: costIf("globalLoad"),
      symptom: "memory-wait",
    };
  },
};
