// The scalar rules' counters leave out TMA's traffic and overstate that of `cp.async`. These weigh them against all of it.

import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { alignment } from "../causes/alignment.js";
import { bankConflicts } from "../causes/bank-conflicts.js";
import { localMemory } from "../causes/local-memory.js";
import type { Evidence as NarrowEvidence } from "../causes/narrow-access.js";
import type { Detection } from "../causes/rule.js";
import { uncoalesced } from "../causes/uncoalesced.js";
import { MOST, NEARLY_HALF } from "../levels.js";
import { executedIf } from "../source/listing.js";
import { stallShare } from "../stalls.js";
import { asIf, wavefrontShare } from "../subject.js";
import { bestGain, matrixGain } from "./matrix-gain.js";
import type { MatrixSubject } from "./matrix-kernel.js";
import { operandLoads } from "./operand-loads.js";

const fetchedSectors = ({ metrics }: MatrixSubject): number => (metrics.bytesFromL2 ?? 0) / SECTOR_BYTES;

export function spills(subject: MatrixSubject): ReturnType<typeof localMemory.find> {
  const { globalLoads, localLoads = 0 } = subject.metrics;
  const all = globalLoads === undefined ? undefined : Math.max(globalLoads, fetchedSectors(subject) - localLoads);
  const found = localMemory.find(asIf(subject, { globalLoads: all }));
  if (!found) return null;
  const { trafficPercent } = found.evidence;
  return {
    ...found,
    gain: trafficPercent ? bestGain(subject) * Math.min(1, trafficPercent / 100 / MOST) : found.gain,
    // Narrow loads need a register for each address, so their spills go when they do.
    symptom: operandLoads(subject)?.isByElement ? "busy-unit" : undefined,
  };
}

export function scattered(subject: MatrixSubject): ReturnType<typeof uncoalesced.find> {
  const { globalSectors = 0, idealGlobalSectors = globalSectors } = subject.metrics;
  const [excess, all] = [globalSectors - idealGlobalSectors, Math.max(globalSectors, fetchedSectors(subject))];
  const loads = operandLoads(subject);
  // A strided operand can be neither widened nor copied ahead, which costs far more than its sectors.
  const isStrided = loads?.isByElement && loads.isStrided;
  // Padded rows make `cp.async` ask for a third more sectors, which is no scattering. L1 takes about a sector a cycle.
  const isCostly =
    excess > NEARLY_HALF * all && 100 * (wavefrontShare(subject, excess) ?? 0) >= subject.thresholds.leastGain;
  if (!isStrided && !isCostly) return null;
  const found = uncoalesced.find(asIf(subject, { globalSectors: all, idealGlobalSectors: all - excess }));
  return found && isStrided ? { ...found, gain: bestGain(subject) } : found;
}

/** The share of the time that shared memory spends on replays; undefined if nothing counts them. */
export function replayShare(subject: MatrixSubject): number | undefined {
  const { sharedWavefronts, idealSharedWavefronts, sharedPipeWavefronts, l1 = 100 } = subject.metrics;
  const [counted, needed = 0, piped = l1 / 100] = [sharedWavefronts, idealSharedWavefronts, sharedPipeWavefronts].map(
    (count) => (count === undefined ? undefined : wavefrontShare(subject, count)),
  );
  return counted && Math.max(0, Math.min(counted, piped) - needed);
}

export function conflicts(subject: MatrixSubject): ReturnType<typeof bankConflicts.find> {
  const [found, replays] = [bankConflicts.find(subject), replayShare(subject)];
  if (!found || replays === undefined) return found;
  return replays === 0 ? null : { ...found, gain: matrixGain(subject, { l1: 0, others: [1 - replays] }) };
}

/** The rows are aligned, and the copy loop still takes one element at a time. */
export function narrowCopies(subject: MatrixSubject): Detection<NarrowEvidence> | null {
  const loads = operandLoads(subject);
  const waiting = stallShare(subject.metrics, "memory", "queue");
  if (!loads?.isByElement || loads.isStrided || waiting === undefined || alignment.find(subject)) return null;
  return {
    gain: matrixGain(subject, { l1: 0, instructions: 0, others: [1 - waiting] }),
    evidence: { bytes: loads.bytes, stallPercent: 100 * waiting },
    weight: executedIf("globalLoad"),
    explains: ["memory-wait"],
  };
}
