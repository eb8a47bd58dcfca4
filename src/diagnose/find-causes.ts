import { meanNs } from "../model/kernel.js";
import { rankBy } from "../support/collections.js";
import type { Cause, CauseId, Rule } from "./cause.js";
import { atomics } from "./causes/atomics.js";
import { bankConflicts } from "./causes/bank-conflicts.js";
import { divergence } from "./causes/divergence.js";
import { localMemory } from "./causes/local-memory.js";
import { blockSize, registers, sharedMemory } from "./causes/occupancy.js";
import { smallGrid } from "./causes/small-grid.js";
import { barrier, memoryLatency } from "./causes/stalls.js";
import { tailWave } from "./causes/tail-wave.js";
import { uncoalesced } from "./causes/uncoalesced.js";
import { unfusedFp32 } from "./causes/unfused-fp32.js";
import type { Origin } from "./origin.js";
import { headroom, peakPercent, type Subject } from "./subject.js";

/** Equal gains keep this order. */
const RULES: Rule[] = [
  smallGrid,
  tailWave,
  atomics,
  localMemory,
  uncoalesced,
  bankConflicts,
  blockSize,
  registers,
  sharedMemory,
  divergence,
  unfusedFp32,
  barrier,
  memoryLatency,
];

const TOO_FEW_WARPS: CauseId[] = ["small-grid", "tail-wave", "registers", "shared-memory", "block-size"];
/** A stall is a symptom when one of these explains it. */
const EXPLAINED_BY: Partial<Record<CauseId, CauseId[]>> = {
  "memory-latency": [...TOO_FEW_WARPS, "uncoalesced", "local-memory", "atomics"],
  barrier: ["bank-conflicts", "atomics", "uncoalesced", "local-memory"],
};
const SET_BY_THE_CALL: CauseId[] = ["small-grid", "tail-wave"];
const MOST_CAUSES = 3;

function isSymptom({ id, gain }: Cause, causes: Cause[]): boolean {
  return causes.some((other) => EXPLAINED_BY[id]?.includes(other.id) && (other.gain ?? 0) >= (gain ?? 0) / 2);
}

/** A library tunes its own registers, tiles and waits. Far from every roof, the call is what can change. */
function libraryCauses(found: Cause[], { kernel, metrics, thresholds }: Subject): Cause[] {
  const ofTheCall = found.filter(({ id }) => SET_BY_THE_CALL.includes(id));
  const peak = peakPercent(metrics);
  if (ofTheCall.length > 0 || peak === undefined || peak >= thresholds.low) return ofTheCall;
  return [
    {
      id: "library-call",
      gain: headroom(peak),
      evidence: { peak, tensor: metrics.tensor, attention: /sdpa|flash|fmha/i.test(kernel.name) },
    },
  ];
}

/** What to change, best first; empty at an honest roof. */
export function findCauses(subject: Subject, origin: Origin): Cause[] {
  const { kernel, thresholds } = subject;
  const ns = meanNs(kernel);
  const mostGain = ns === null ? 1 : Math.max(0, 1 - (thresholds.launchFloor * 1000) / ns);
  const capped = (gain: number | null): number | null => (gain === null ? null : Math.min(gain, mostGain));
  const matters = (gain: number | null): boolean => (capped(gain) ?? 1) * 100 >= thresholds.leastGain;
  const found = RULES.flatMap(({ id, find }): Cause[] => {
    const finding = find(subject);
    return finding && (finding.always || matters(finding.gain))
      ? [{ id, gain: finding.gain, evidence: finding.evidence }]
      : [];
  });
  const roots = found.filter((cause) => !isSymptom(cause, found));
  const causes =
    origin === "library"
      ? libraryCauses(roots, subject).filter(({ id, gain }) => id !== "library-call" || matters(gain))
      : roots;
  return rankBy(causes, ({ gain }) => gain ?? thresholds.leastGain / 100)
    .slice(0, MOST_CAUSES)
    .map((cause) => ({ ...cause, gain: capped(cause.gain) }));
}

export function uncheckedCauses(subject: Subject, found: Cause[]): CauseId[] {
  return RULES.filter(({ id, canCheck }) => !canCheck(subject) && !found.some((cause) => cause.id === id)).map(
    ({ id }) => id,
  );
}
