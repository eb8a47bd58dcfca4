import { meanNs } from "../model/kernel.js";
import { rankBy } from "../support/collections.js";
import { type CauseId, type Evidence, RULES } from "./causes/rules.js";
import type { Subject } from "./subject.js";

/** A line of the user's own source. */
export interface CauseLine {
  file: string;
  line: number;
  /** Null where the capture does not hold the source. */
  text: string | null;
  /** Its percent of the cause's evidence. */
  share: number;
}

/** Something to change in a kernel. */
export interface Cause {
  id: CauseId;
  /** The estimated share of the kernel's time that removing it saves; null when it cannot be estimated. */
  gain: number | null;
  evidence: Evidence;
  /** Where to make the change, the likeliest line first. Empty without a source page. */
  lines: CauseLine[];
}

const MOST_CAUSES = 3;

/** What to change, best first; empty at an honest roof. */
export function findCauses(subject: Subject): Cause[] {
  const { kernel, thresholds, origin } = subject;
  const ns = meanNs(kernel);
  const mostGain = ns === null ? 1 : Math.max(0, 1 - (thresholds.launchFloor * 1000) / ns);
  const capped = (gain: number | null): number | null => (gain === null ? null : Math.min(gain, mostGain));
  const found = RULES.filter((rule) => origin !== "library" || rule.ofTheCall).flatMap((rule) => {
    const finding = rule.find(subject);
    return finding && (finding.always || (capped(finding.gain) ?? 1) * 100 >= thresholds.leastGain)
      ? [{ rule, ...finding }]
      : [];
  });
  const roots = found.filter(({ rule: { symptom }, gain }) =>
    found.every(
      (other) =>
        !symptom ||
        !other.rule.explains?.includes(symptom) ||
        (symptom !== "unused-gpu" && (other.gain ?? 0) < (gain ?? 0) / 2),
    ),
  );
  return rankBy(roots, ({ gain }) => gain ?? thresholds.leastGain / 100)
    .slice(0, MOST_CAUSES)
    .map(({ rule, gain, evidence }) => ({ id: rule.id, gain: capped(gain), evidence, lines: [] }));
}

export function uncheckedCauses(subject: Subject, found: Cause[]): CauseId[] {
  return RULES.filter(({ id, canCheck }) => !canCheck(subject) && !found.some((cause) => cause.id === id)).map(
    ({ id }) => id,
  );
}
