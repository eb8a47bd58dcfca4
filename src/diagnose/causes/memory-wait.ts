// Warps wait for loads while bandwidth goes unused. Either each load is too narrow, or too few are in flight.
import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { WARP } from "../../gpu/occupancy.js";
import { executedIf, total } from "../source/listing.js";
import { OPCODES, resultWidth } from "../source/sass.js";
import { stallShare } from "../stalls.js";
import { peakPercent, perWarp, type Subject } from "../subject.js";

const LEAST_WAIT = 0.4;
/** A thread with more loads than this has a loop, and can overlap them without wider types. */
const FEW_LOADS = 4;
/** A warp that shares one value uses few bytes of a sector, however wide the type. */
const FULL_SECTOR = { once: 24, loop: 28 };

/** The share of their time that warps wait for loads, if that is what holds the kernel back. */
export function memoryWait({ metrics, thresholds }: Subject): number | undefined {
  const [share, peak] = [stallShare(metrics, "memory"), peakPercent(metrics)];
  // Warps always queue at a unit that is at its roof, and schedulers that mostly issue already hide the wait.
  const isHidden = peak === undefined || peak >= thresholds.roof || (metrics.issue ?? 0) >= thresholds.low;
  return share !== undefined && share >= LEAST_WAIT && !isHidden ? share : undefined;
}

function bytesPerLoad(subject: Subject): number | undefined {
  const { metrics, listing } = subject;
  if (listing) {
    const loads = executedIf(OPCODES.globalLoad);
    const width = (opcode: string): number =>
      Number(/\.[US](8|16)\b/.exec(opcode)?.[1] ?? 32 * resultWidth(opcode)) / 8;
    return total(listing.sites, (site) => loads(site) * width(site.opcode)) / total(listing.sites, loads) || undefined;
  }
  const { globalLoads, loadRequests, loadedPerSector, activeThreads = WARP } = metrics;
  const isLoop = (perWarp(subject, loadRequests) ?? 0) > FEW_LOADS;
  const isShared = loadedPerSector === undefined ? isLoop : loadedPerSector < FULL_SECTOR[isLoop ? "loop" : "once"];
  return globalLoads && loadRequests && !isShared
    ? (globalLoads * (loadedPerSector ?? SECTOR_BYTES)) / loadRequests / activeThreads
    : undefined;
}

/** The bytes that a thread loads at once, if wider loads are the remedy. */
export function narrowWidth(subject: Subject): number | undefined {
  const bytes = bytesPerLoad(subject);
  const isOneElement = (perWarp(subject, subject.metrics.loadRequests) ?? Number.POSITIVE_INFINITY) <= FEW_LOADS;
  return bytes !== undefined && (bytes < 3.5 || (bytes < 4.5 && isOneElement)) ? bytes : undefined;
}
