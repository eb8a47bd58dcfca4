import { highest } from "../../support/collections.js";
import type { Evidence } from "../causes/reuse.js";
import type { Detection } from "../causes/rule.js";
import { executedIf } from "../source/listing.js";
import { OPCODES } from "../source/sass.js";
import { arithmeticTime, fetchPercent, filledShare, matrixGain } from "./matrix-gain.js";
import type { MatrixSubject } from "./matrix-kernel.js";

// Fitted on the tensor set and on the sweep of a Triton product, all on an H100.
/** From this percent of its peak on, the path of the operands is what holds the tensor cores back. */
const BUSY_PATH = 65;
/** The part of a good kernel's speed that one reaches while its loads do not run ahead. */
const UNPIPELINED = 0.55;
/** The part of the time that is left when the tile doubles, if nothing else limits it. */
const DOUBLED = 0.6;
/** Accumulators for more than 128 by 128 fit only with the newer instructions, and 128 by 256 is their largest. */
const LARGEST = { sync: { tile: "128×128", side: 110 }, newer: { tile: "128×256", side: 150 } };
/** With fewer fetches for each byte from DRAM, blocks have nothing to share. */
const LEAST_FETCHES = 2;

/** The tiles are so small that fetching operands, from L2 or from shared memory, takes longer than multiplying them. */
export function smallTiles(subject: MatrixSubject): Detection<Evidence> | null {
  const { metrics, matrix, cores, language } = subject;
  const { tileSide, loads, mma } = matrix;
  const { l1 = 0, bytesFromL2 = Number.POSITIVE_INFINITY, dramRead = 0 } = metrics;
  // Triton moves to the newest instructions by itself once the tile allows.
  const newest = language === "triton";
  const time = arithmeticTime(subject, newest);
  const l2 = highest(metrics.l2, fetchPercent(subject)) ?? 0;
  const largest = LARGEST[mma === "mma.sync" && !(newest && cores.syncShare < 1) ? "sync" : "newer"];
  const synchronous = loads === "registers" || loads === "direct";
  // However well it were pipelined, L2 could not feed such tiles.
  const wouldFillL2 = !synchronous && (fetchPercent(subject) ?? 0) / 100 >= time / filledShare(subject);
  const canGrow = (tileSide ?? 0) < largest.side && bytesFromL2 >= LEAST_FETCHES * dramRead;
  const level =
    loads === "direct"
      ? "global"
      : canGrow && (l2 >= Math.max(BUSY_PATH, l1) || wouldFillL2)
        ? "l2"
        : l1 >= BUSY_PATH && mma !== "tcgen05"
          ? "shared"
          : canGrow && l2 >= BUSY_PATH
            ? "l2"
            : null;
  if (level === null || (level === "shared" && !canGrow && mma === "wgmma")) return null;
  const arithmetic = synchronous ? Math.max(time, Math.min(time / UNPIPELINED, DOUBLED)) : time;
  const stays = level === "shared" && !canGrow ? { l1: 1 / 2, instructions: 1 / 2 } : { l1: 0, l2: 0, instructions: 0 };
  return {
    gain: matrixGain(subject, { arithmetic, ...stays }),
    evidence: {
      step: level === "global" ? "block-tiles" : canGrow ? "larger-tiles" : "warp-tiles",
      attention: matrix.softmax,
      largest: largest.tile,
      tileSide: tileSide ?? undefined,
      fromL2: level === "l2",
      pathPercent: level === "l2" ? metrics.l2 : metrics.l1,
    },
    weight: executedIf(level === "shared" ? OPCODES.sharedLoad : OPCODES.globalLoad),
    explains: ["memory-wait"],
    symptom: level === "global" ? undefined : "busy-unit",
  };
}
