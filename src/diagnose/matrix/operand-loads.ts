import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { PASSES_DIFFER } from "../levels.js";
import type { MatrixSubject } from "./matrix-kernel.js";

interface OperandLoads {
  /** That a thread loads at once, on average. */
  bytes: number;
  /** One element a load goes into shared memory, although the tile is large enough for 16 bytes. */
  isByElement: boolean;
  /** Requests use less of each sector than any misalignment could explain. */
  isStrided: boolean;
  /** Each request touches a sector more than it needs. */
  isMisaligned: boolean;
}

/** A bias or a scale is loaded once a tile. Narrow operands take a tenth of the instructions. */
const LEAST_OF_INSTRUCTIONS = 0.01;
/** The widest element is 4 bytes, with slack for one operand of the two being loaded wide. */
const MOST_BYTES = 6.5;
/** A smaller tile has too few elements to give each of its threads 16 bytes. */
const LEAST_SIDE = 40;
/** A request for two sectors touches three, and one for four touches five, unless its row happens to start on one. */
const LEAST_TOUCHED = 1.1;

/** How the kernel loads its operands through the load/store pipe; undefined if it does not, or nothing counts them. */
export function operandLoads({ metrics, matrix }: MatrixSubject): OperandLoads | undefined {
  const { loadRequests, globalLoads, instructions = 0, globalSectors, idealGlobalSectors } = metrics;
  if (!loadRequests || !globalLoads || loadRequests < LEAST_OF_INSTRUCTIONS * instructions) return undefined;
  const touched = globalSectors && idealGlobalSectors ? globalSectors / idealGlobalSectors : 1;
  // A warp's 32 threads share sectors of 32 bytes, so sectors a request are bytes a thread.
  const bytes = Math.min(globalLoads, idealGlobalSectors || globalLoads) / loadRequests;
  // Misalignment at worst doubles the sectors of a request.
  const isStrided = Math.max(touched, SECTOR_BYTES / (metrics.loadedPerSector || SECTOR_BYTES)) > 2 * PASSES_DIFFER;
  return {
    bytes,
    isStrided,
    isByElement: bytes <= MOST_BYTES && matrix.loads !== "direct" && (matrix.tileSide ?? LEAST_SIDE) >= LEAST_SIDE,
    isMisaligned: touched >= LEAST_TOUCHED,
  };
}
