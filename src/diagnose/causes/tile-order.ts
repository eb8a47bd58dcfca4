import { OPERAND_BYTES } from "../../gpu/architectures.js";
import { dramTime } from "../gain.js";
import { MOST } from "../levels.js";
import { arithmeticTime, matrixGain } from "../matrix/matrix-gain.js";
import { LARGEST_TILE, type MatrixSubject } from "../matrix/matrix-kernel.js";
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
/** In row order DRAM gives half of what the SMs fetch, or two thirds with wide tiles. A product with few rows, which reads each weight once, gets more. */
const MOST_FROM_DRAM = { square: 0.55, wide: 0.7 };
/** Groups of 8 rows of tiles read an eighth as much. */
const GROUP_ROWS = 8;
/** A product that fills DRAM is fed well otherwise: the twins in the tensor sets gained this, and reached this percent. */
const AT_ROOF = { gain: 0.3, tensorPercent: 85 };

/** Blocks that run together share too few tiles, so operands fall out of L2 and come from DRAM again and again. */
export const tileOrder: Rule<"tile-order", Evidence, MatrixSubject> = {
  id: "tile-order",
  ownOnly: true,
  lineless: true,
  explains: ["memory-wait", "busy-unit"],
  canCheck: ({ dramBytes, metrics }) => dramBytes !== undefined && metrics.dram !== undefined,
  find(subject) {
    const { dramBytes, metrics, matrix, residency, rates, thresholds } = subject;
    const { dram = 0, dramWritten = 0, bytesFromL2, l2HitRate } = metrics;
    const read = metrics.dramRead ?? dramBytes;
    const blocksAWave = 2 * (residency.sms ?? Number.POSITIVE_INFINITY);
    const waves = Math.max(residency.waves ?? 0, dramWritten / TILE_BYTES / blocksAWave);
    if (!read || dram < 100 * MOST || waves < LEAST_WAVES || 2 * read < GROUP_ROWS * dramWritten) return null;
    // Attention's blocks share nothing either when their heads differ, but decoding is told apart by its few queries.
    const isLarge = (matrix.tileSide ?? 0) >= LARGEST_TILE.sync.side;
    const couldShare =
      bytesFromL2 === undefined
        ? arithmeticTime(subject) >= dramTime(metrics) / 3
        : read <= MOST_FROM_DRAM[isLarge ? "wide" : "square"] * bytesFromL2 || (matrix.softmax && isLarge);
    if (!couldShare) return null;
    const size = rates.arithmetic && OPERAND_BYTES[rates.arithmetic];
    const side = Math.sqrt(dramWritten / 2);
    const kept = (read / GROUP_ROWS + dramWritten) / (read + dramWritten);
    const least = Math.min(AT_ROOF.gain, 1 - (matrix.tensorPercent ?? 100) / AT_ROOF.tensorPercent);
    return {
      gain: Math.max(matrixGain(subject, { dram: dramTime(metrics) * kept }), dram >= thresholds.roof ? least : 0),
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
