import { rankBy, remember } from "../support/collections.js";
import type { Detection, Rule, Symptom } from "./causes/rule.js";
import { type CauseId, type Evidence, MATRIX_RULES, RULES, ruleFor } from "./causes/rules.js";
import { leavesSmsIdle } from "./classify.js";
import { MOST, REAL_SHARE, SPARED_PERCENT } from "./levels.js";
import { hidesDram, mayUseTensorPipe } from "./loads.js";
import { looksTiled, type MatrixSubject } from "./matrix/matrix-kernel.js";
import { type CauseLine, type FilePlace, heaviestLines } from "./source/lines.js";
import type { Subject } from "./subject.js";

/** Something to change in a kernel. */
export interface Cause {
  id: CauseId;
  /** The estimated share of the kernel's time that removing it saves; null when it cannot be estimated. */
  gain: number | null;
  /** The gain is a bound, which assumes that the work can be split or that the library has a better kernel. */
  atMost: boolean;
  evidence: Evidence;
  /** Where to make the change, the likeliest line first. Empty without a line table, or for a cause in the launch. */
  lines: CauseLine[];
}

export type SetAside = Pick<Cause, "id" | "evidence">;

type Found = Detection<Evidence> & { rule: Rule<CauseId, Evidence> };

/** A limit for the reader: after two changes, the kernel needs profiling again. */
const MOST_CAUSES = 3;
/** The kernels of one capture nearly all lack the same counters, so they share one list. */
const UNCHECKED_LISTS = new Map<string, CauseId[]>();

/** How much of a symptom's gain another cause must promise to stand for it. Fitted on the planted and field sets. */
const EXPLAINING_GAIN: Record<Symptom, number> = {
  "memory-wait": MOST,
  "barrier-wait": MOST,
  "busy-unit": MOST,
  "few-warps": 0.8,
  "unused-gpu": 0,
};

function isExplained({ symptom, gain, rule }: Found, all: Found[]): boolean {
  return all.some(
    (other) =>
      symptom &&
      other.rule !== rule &&
      other.symptom !== symptom &&
      (other.explains ?? other.rule.explains)?.includes(symptom) &&
      (other.gain ?? 0) >= EXPLAINING_GAIN[symptom] * (gain ?? 0),
  );
}

function rulesFor(subject: Subject | MatrixSubject): Found["rule"][] {
  const { origin } = subject;
  const rules: Found["rule"][] = "matrix" in subject ? MATRIX_RULES : RULES;
  return rules.filter((rule) => (origin === "library" ? rule.ofTheCall : origin === "own" || !rule.ownOnly));
}

/** Occupancy is no goal for a kernel on the tensor cores, so it is not blamed while the capture leaves that open. */
function hidesTensorCores(subject: Subject, id: CauseId): boolean {
  const isOccupancy =
    id === "registers" ||
    id === "shared-memory" ||
    (id === "small-grid" && subject.residency.sms !== null && !leavesSmsIdle(subject.residency));
  return isOccupancy && !("matrix" in subject) && mayUseTensorPipe(subject.kernel.metrics) && looksTiled(subject);
}

function detections(subject: Subject): Found[] {
  const { metrics, residency, thresholds } = subject;
  const found = rulesFor(subject).flatMap((rule) => {
    const detection = hidesTensorCores(subject, rule.id) ? null : rule.find(subject);
    return detection ? [{ ...detection, rule }] : [];
  });
  // A name can show a cause, but only the units' loads can size it.
  if ("matrix" in subject && subject.peakPercent === undefined)
    return found.map((detection) => ({ ...detection, gain: null }));
  if (!hidesDram(metrics, residency.cc) || (metrics.compute ?? 0) >= thresholds.low) return found;
  // Memory may be at its roof unseen. Waiting for it is then no fault, and no gain can be promised.
  return found.filter(({ symptom }) => symptom !== "memory-wait").map((detection) => ({ ...detection, gain: null }));
}

/** What to change, best first; empty at an honest roof. */
export function findCauses(
  subject: Subject,
  placeOf: (path: string) => FilePlace,
): { causes: Cause[]; setAside: SetAside | null } {
  const { meanNs: ns, thresholds, listing } = subject;
  const mostGain = ns === null ? 1 : Math.max(0, 1 - (thresholds.launchFloor * 1000) / ns);
  const capped = (gain: number | null): number | null => (gain === null ? null : Math.min(gain, mostGain));
  const matters = ({ gain, always }: Found): boolean => always || (capped(gain) ?? 1) * 100 >= thresholds.leastGain;
  // Without counters to say otherwise, a short launch is mostly its start and end, however it multiplies.
  const isTooShort = ({ gain, rule }: Found): boolean =>
    gain === null && rule.showsInName === true && subject.rampShare > REAL_SHARE;
  const all = detections(subject).filter((detection) => !isTooShort(detection));
  const found = all.filter(matters);
  const voiding = found.filter(({ rule }) => rule.voidsTheRest);
  const roots = voiding.length > 0 ? voiding : found.filter((detection) => !isExplained(detection, found));
  const ranked = rankBy(roots, ({ gain, later }) => (gain ?? thresholds.leastGain / 100) - (later ? 2 : 0));
  const isReplaced = ranked[0]?.replacesCode ?? false;
  const listed = ranked.slice(0, isReplaced ? 1 : MOST_CAUSES);
  const causes = listed.map(({ rule, gain, evidence, weight, atMost = false }) => ({
    id: rule.id,
    gain: capped(gain),
    atMost,
    evidence,
    lines: listing && weight ? heaviestLines(listing, weight, placeOf) : [],
  }));
  const aside = voiding.length === 0 && !isReplaced && all.find((one) => one.rule.notable && !matters(one));
  return { causes, setAside: aside ? { id: aside.rule.id, evidence: aside.evidence } : null };
}

export function uncheckedCauses(subject: Subject, found: Cause[]): CauseId[] {
  if (found.some(({ id }) => ruleFor(id).voidsTheRest)) return [];
  const isIdle = (subject.metrics.compute ?? 100) < SPARED_PERCENT;
  const open = rulesFor(subject).filter(
    ({ id, canCheck, fillsSm }) =>
      !(fillsSm && isIdle) &&
      (!canCheck(subject) || hidesTensorCores(subject, id)) &&
      !found.some((cause) => cause.id === id),
  );
  const ids = open.map(({ id }) => id);
  return remember(UNCHECKED_LISTS, ids.join(), () => ids);
}
