import { OPERAND_BYTES } from "../../gpu/chips.js";
import { dramBytes } from "../../model/kernel.js";
import { dramTime } from "../gain.js";
import { arithmeticTime, matrixGain } from "../matrix/matrix-gain.js";
import type { MatrixSubject } from "../matrix/matrix-kernel.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  attention: boolean;
  dramBytes: number;
  /** Of a square product with as many operations and outputs. */
  operandBytes: number | undefined;
  l2HitPercent: number | undefined;
}

/** Order matters only when a wave of blocks lies in a row or two of tiles, and there are many rows. */
const LEAST_WAVES = 6;
/** The output of a 128 by 128 tile in a 16-bit type, which counts the tiles of a persistent kernel. */
const TILE_BYTES = 32_768;
/** A block of 64 queries works like a square tile of this side, and a block that decodes has fewer. */
const LEAST_SIDE = 120;
/** In row order DRAM gives about half of what the SMs fetch. A product with few rows, which reads each weight once, gets more. */
const MOST_FROM_DRAM = 0.7;
/** Groups of 8 rows of tiles read an eighth as much. */
const GROUP_ROWS = 8;
/** Under this percent of its peak, DRAM's queues cost a product little. */
const LEAST_PERCENT = 50;

/** Blocks that run together share too few tiles, so operands fall out of L2 and come from DRAM again and again. */
export const tileOrder: Rule<"tile-order", Evidence, MatrixSubject> = {
  id: "tile-order",
  ownOnly: true,
  lineless: true,
  explains: ["memory-wait", "busy-unit"],
  canCheck: ({ kernel, metrics }) => dramBytes(kernel) !== undefined && metrics.dram !== undefined,
  find(subject) {
    const { kernel, metrics, matrix, residency, rates } = subject;
    const { dram = 0, dramWritten = 0, bytesFromL2, l2HitRate } = metrics;
    const read = metrics.dramRead ?? dramBytes(kernel);
    const waves = Math.max(
      residency.waves ?? 0,
      dramWritten / TILE_BYTES / (2 * (residency.sms ?? Number.POSITIVE_INFINITY)),
    );
    if (!read || dram < LEAST_PERCENT || waves < LEAST_WAVES || 2 * read < GROUP_ROWS * dramWritten) return null;
    // Attention's blocks share nothing either when their heads differ, but decoding is told apart by its few queries.
    const couldShare =
      bytesFromL2 === undefined
        ? arithmeticTime(subject) >= dramTime(metrics) / 3
        : read <= MOST_FROM_DRAM * bytesFromL2 || (matrix.softmax && (matrix.tileSide ?? 0) >= LEAST_SIDE);
    if (!couldShare) return null;
    const size = rates.arithmetic && OPERAND_BYTES[rates.arithmetic];
    const side = Math.sqrt(dramWritten / 2);
    return {
      gain: matrixGain(subject, {
        dram: (dramTime(metrics) * (read / GROUP_ROWS + dramWritten)) / (read + dramWritten),
      }),
      evidence: {
        attention: matrix.softmax,
        dramBytes: read,
        operandBytes:
          size && rates.operations && side && !matrix.softmax ? (size * rates.operations) / side : undefined,
        l2HitPercent: l2HitRate,
      },
    };
  },
};
