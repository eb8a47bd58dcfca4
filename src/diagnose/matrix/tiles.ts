import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { WARP } from "../../gpu/occupancy.js";
import type { Evidence } from "../causes/reuse.js";
import type { Detection } from "../causes/rule.js";
import { tileOrder } from "../causes/tile-order.js";
import { shownLoad } from "../classify.js";
import { dramTime } from "../gain.js";
import { BUSY_PERCENT, KEPT_HALF, REPEATS } from "../levels.js";
import { executedIf } from "../source/listing.js";
import { arithmeticTime, fetchPercent, filledShare, matrixGain } from "./matrix-gain.js";
import { LARGEST_TILE, type MatrixSubject } from "./matrix-kernel.js";
import { replayShare } from "./waste.js";

// Fitted on the tensor set and on the sweep of a Triton product, all on an H100.
/** The part of a good kernel's speed that one reaches while its loads do not run ahead. */
const UNPIPELINED = 0.55;
/** The part of the time that is left when the tile doubles, if nothing else limits it. */
const DOUBLED = 0.6;
/** Where no counter sizes the tile, its sums do: the registers beyond this many. Fitted on the `mma.sync` kernels. */
const OTHER_REGISTERS = 48;

/** Which path holds the tensor cores back, if larger tiles would relieve it. */
function busyPath(subject: MatrixSubject, canGrow: boolean, arithmetic: number): "global" | "l2" | "shared" | null {
  const { metrics, matrix, thresholds } = subject;
  const { idealGlobalSectors = Number.POSITIVE_INFINITY, dramRead = 0 } = metrics;
  if (matrix.loads === "direct") return idealGlobalSectors * SECTOR_BYTES >= REPEATS * dramRead ? "global" : null;
  // Replays fill shared memory whatever the tile.
  const l1 = (metrics.l1 ?? 0) - 100 * (replayShare(subject) ?? 0);
  const fetching = fetchPercent(subject) ?? 0;
  const l2 = Math.max(metrics.l2 ?? 0, fetching);
  // However well it were pipelined, L2 could not feed such tiles.
  const wouldFillL2 = matrix.loads !== "registers" && fetching / 100 >= arithmetic / filledShare(subject);
  // The newer instructions read shared memory themselves, so a warp's part of the tile changes nothing.
  const fillsShared = l1 >= BUSY_PERCENT && (canGrow || matrix.mma === "mma.sync");
  if (fillsShared && ((l1 > l2 && l2 < thresholds.roof) || !canGrow)) return "shared";
  return canGrow && (l2 >= BUSY_PERCENT || wouldFillL2) ? "l2" : null;
}

/** The tiles are so small that fetching operands, from L2 or from shared memory, takes longer than multiplying them. */
export function smallTiles(subject: MatrixSubject): Detection<Evidence> | null {
  const { metrics, matrix, cores, language, residency } = subject;
  const { tileSide, loads, mma } = matrix;
  const { bytesFromL2 = Number.POSITIVE_INFINITY, dramRead = 0, dramWritten = Number.POSITIVE_INFINITY } = metrics;
  // Triton moves to the newest instructions by itself once the tile allows, if it has a whole group of four warps.
  const newest = language === "triton" && (residency.threads ?? 0) >= 4 * WARP;
  const time = arithmeticTime(subject, newest);
  const largest = LARGEST_TILE[(newest ? cores.newest : mma) === "mma.sync" ? "sync" : "newer"];
  const heldSums =
    mma === "mma.sync" ? (residency.threads ?? 0) * Math.max(0, (metrics.registers ?? 0) - OTHER_REGISTERS) : 0;
  const canGrow = (tileSide ?? Math.sqrt(heldSums)) < largest.side && bytesFromL2 >= REPEATS * dramRead;
  const path = busyPath(subject, canGrow, time);
  if (path === null) return null;
  const step = path === "global" ? "block-tiles" : canGrow ? "larger-tiles" : "warp-tiles";
  const synchronous = loads === "registers" || loads === "direct";
  const arithmetic = synchronous ? Math.max(time, Math.min(time / UNPIPELINED, DOUBLED)) : time;
  const stays = step === "warp-tiles" ? { l1: KEPT_HALF, instructions: KEPT_HALF } : { l1: 0, l2: 0, instructions: 0 };
  // Where L2 is too small for the operands, each fetch that goes also spares DRAM.
  // A product with few rows fetches its weights once or twice, and a square one reads about twice what it writes.
  const isReread = dramRead >= REPEATS * dramWritten || tileOrder.find(subject) !== null;
  const dram =
    isReread && canGrow ? { dram: dramTime(metrics) * (tileSide === null ? KEPT_HALF : tileSide / largest.side) } : {};
  return {
    gain: matrixGain(subject, { arithmetic, ...stays, ...dram }),
    evidence: {
      step,
      attention: matrix.softmax,
      largest: largest.tile,
      tileSide: step === "larger-tiles" ? (tileSide ?? undefined) : undefined,
      fromL2: path === "l2",
      pathPercent: shownLoad(path === "l2" ? "l2" : "l1", metrics),
    },
    weight: executedIf(path === "shared" ? "sharedLoad" : "globalLoad"),
    explains: ["memory-wait"],
    symptom: path === "global" ? undefined : "busy-unit",
  };
}
