import type { Mma } from "../../gpu/architectures.js";
import { dramTime, NEAR_BUSIEST } from "../gain.js";
import { arithmeticTime, bestGain } from "../matrix/matrix-gain.js";
import type { MatrixSubject } from "../matrix/matrix-kernel.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  newest: Mma;
  /** The percent of the GPU's peak that `mma.sync` can reach, where ncu gives it. */
  limitPercent: number | undefined;
}

/** It multiplies with `mma.sync` on a GPU whose tensor cores reach their peak only with newer instructions. */
export const mmaGeneration: Rule<"mma-generation", Evidence, MatrixSubject> = {
  id: "mma-generation",
  lineless: true,
  ofTheCall: true,
  explains: ["unused-gpu"],
  canCheck: ({ matrix }) => matrix.mma !== null,
  find(subject) {
    const { matrix, cores, metrics, origin } = subject;
    // FP64 has no newer instruction, and the caller of a library can choose only among attention's backends.
    const hasChoice = !metrics.fp64Tensor && (origin === "own" || matrix.softmax);
    if (matrix.mma === null || matrix.mma === cores.newest || !hasChoice) return null;
    if (arithmeticTime(subject) < NEAR_BUSIEST * dramTime(metrics)) return null;
    return {
      gain: bestGain(subject, true),
      evidence: { newest: cores.newest, limitPercent: cores.newest === "wgmma" ? 100 * cores.syncShare : undefined },
      later: origin === "own",
      // The softmax stays, and this capture does not size it.
      atMost: matrix.softmax && metrics.sfu === undefined,
    };
  },
};
