// How much each thread loads at once, and whether wider loads are the remedy.

import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { WARP } from "../../gpu/occupancy.js";
import { FEW_LOADS } from "../levels.js";
import { executedIf, executions, type Listing, total } from "../source/listing.js";
import { accessBytes } from "../source/sass.js";
import { perWarp, type Subject } from "../subject.js";
import { arrayWidths } from "./element-types.js";

const BYTES = { half: 2, float: 4, vector: 16 };
/** A warp that shares one value uses few bytes of a sector, however wide the type: embedding_bag has 26. */
const FULL_SECTOR = 28;
/** Instructions for each load or store. Widening helped gelu_3, with 21; gelu_2, with 58, needed cheaper math first. */
const LITTLE_WORK = 35;

/** A tile that TMA copies has no width for each thread, and the load counters leave it out. */
export function loadsTiles({ metrics, listing }: Subject): boolean {
  return Boolean(metrics.tmaLoads) || (listing !== null && executions(listing.sites, "tileLoad") > 0);
}

function listedBytes({ sites }: Listing): number | undefined {
  const loads = executedIf("threadLoad");
  const bytes = total(sites, (site) => loads(site) * (site.accessBits / 8 || accessBytes(site.opcode)));
  return bytes / total(sites, loads) || undefined;
}

function countedBytes(subject: Subject): number | undefined {
  const { globalLoads, loadRequests, loadedPerSector, activeThreads = WARP } = subject.metrics;
  if (!globalLoads || !loadRequests) return undefined;
  const sectors = globalLoads / loadRequests / activeThreads;
  const isLoop = (perWarp(subject, loadRequests) ?? 0) > FEW_LOADS;
  const mayShare = loadedPerSector === undefined ? isLoop : loadedPerSector < FULL_SECTOR;
  if (!mayShare) return sectors * (loadedPerSector ?? SECTOR_BYTES);
  if ((loadedPerSector ?? SECTOR_BYTES) <= BYTES.vector) return undefined;
  // Few sectors then mean a narrow type or a shared value, and the parameters tell which.
  const [first] = arrayWidths(subject.kernel.name).filter((width) => width !== null && width <= BYTES.half);
  return first && Math.round(sectors * SECTOR_BYTES) <= first ? first : undefined;
}

/** The bytes that a thread loads at once, if wider loads are the remedy for a wait. */
export function narrowWidth(subject: Subject): number | undefined {
  if (loadsTiles(subject)) return undefined;
  const bytes = subject.listing ? listedBytes(subject.listing) : countedBytes(subject);
  const isOneElement = (perWarp(subject, subject.metrics.loadRequests) ?? Number.POSITIVE_INFINITY) <= FEW_LOADS;
  return bytes !== undefined && Math.round(bytes) < BYTES.float + Number(isOneElement) ? bytes : undefined;
}

/**
 * It passes over 8-bit or 16-bit data and does little with each element. Its addresses, conversions and load
 * instructions then keep the SM busy, and wider loads remove more of them than cheaper indexing or reuse would.
 */
export function streamsNarrowData(subject: Subject): boolean {
  const { loadRequests = 0, storeRequests = 0, sharedLoads = 0, globalLoads = 0, instructions } = subject.metrics;
  if (!instructions || instructions > LITTLE_WORK * (loadRequests + storeRequests)) return false;
  const [bytes, moved] = [narrowWidth(subject), subject.dramBytes];
  if (bytes === undefined || Math.round(bytes) > BYTES.half || !moved || sharedLoads > loadRequests) return false;
  return (globalLoads * SECTOR_BYTES) / moved < BYTES.vector / BYTES.half;
}

/** A details page counts no loads. Threads of a few instructions that each move an element or two show narrow ones. */
export function bytesOfShortThreads(subject: Subject): number | undefined {
  const { loadRequests, instructions, dramRate, duration } = subject.metrics;
  const length = perWarp(subject, instructions);
  if (loadRequests !== undefined || subject.listing || !length || length > LITTLE_WORK) return undefined;
  const bytes = (perWarp(subject, ((dramRate ?? 0) * (duration ?? 0)) / 1e9) ?? 0) / WARP;
  // Under a byte a thread, the data came from the cache, and nothing shows how much it was.
  return bytes >= 1 && bytes < BYTES.vector ? bytes : undefined;
}
