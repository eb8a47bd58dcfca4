// What became of one recommendation.
import { hasMoved, type Verdict } from "../compare/judge.js";
import { areVersions, jobOf } from "../compare/related-names.js";
import { isFusion } from "../diagnose/fusion.js";
import { meanNs } from "../model/kernel.js";
import { present, rankBy } from "../support/collections.js";
import type { OwnChange } from "./chronology.js";
import { type Source, type Step, sourceOf } from "./course.js";
import type { KernelHistory } from "./kernel-tracks.js";
import { appearancesAfter, type Line, tipOf } from "./lines.js";
import { type Appearance, labelOf, type Snapshot, soleKernel } from "./snapshot.js";

export interface Outcome extends Source {
  /** What the kernels were called there. */
  label: string;
  verdict: Verdict;
  /** The percent of their time that went. It is negative for a slowdown. */
  measuredGain: number | null;
  /** False for a candidate that was not adopted. */
  adopted: boolean;
  /** The kernel still has this cause, in some form. */
  causeRemains: boolean;
}

export interface Fate {
  /**
   * `tried`: the cause went, the kernels were fused, or a digest set the gain beside this prediction. `gone`: a later
   * digest looked for the cause and did not find it, though the time did not move. `changed`: the kernel moved or was
   * replaced, and nothing shows why. `twin`: the same capture has a faster version of the kernel. `open`: none of these.
   */
  state: "tried" | "gone" | "changed" | "twin" | "open";
  /** The digest that shows the state. For open advice, a try that was not adopted. */
  outcome: Outcome | null;
}

const UNJUDGED = { verdict: "inconclusive", ratio: null } as const;

function outcomeOf(id: string, appearance: Appearance, { verdict, ratio }: Pick<Step, "verdict" | "ratio">): Outcome {
  return {
    ...sourceOf(appearance.snapshot.digest, appearance.snapshot.stored),
    label: labelOf(appearance),
    verdict,
    measuredGain: ratio === null ? null : 100 * (1 - ratio),
    adopted: !appearance.snapshot.whyNotAdopted,
    causeRemains: hasCause(appearance, id) === true,
  };
}

/** Null where the capture can neither show the cause nor rule it out. */
function hasCause(appearance: Appearance, id: string): boolean | null {
  const facts = soleKernel(appearance);
  if (!facts) return null;
  const found: (string | undefined)[] = [facts.cause?.id, ...(facts.otherCauses ?? [])];
  if (found.includes(id)) return true;
  const unchecked: string[] = facts.unchecked ?? appearance.snapshot.stored.unchecked;
  return unchecked.includes(id) || facts.class === "unknown" || found.includes("debug-build") ? null : false;
}

function isTrial(id: string, advised: Appearance, before: Appearance, after: Appearance): boolean {
  const isAbout = advised.kernels.every(({ name }) => before.kernels.some((kernel) => kernel.name === name));
  if (!isAbout) return false;
  if (isFusion(id)) return after.kernels.length < before.kernels.length;
  return hasCause(before, id) === true && hasCause(after, id) === false;
}

/** The digest itself sets this gain beside the one that the baseline's first cause predicted. */
export function isReported(id: string, before: Appearance, after: Appearance, { verdict }: Step): boolean {
  return verdict === "faster" && !after.snapshot.whyNotAdopted && soleKernel(before)?.cause?.id === id;
}

/** Another cause now comes first, or this one asks for its next change, which the words of its evidence tell. */
function asksForOther(advised: Appearance, later: Appearance): boolean {
  const [was, is] = [soleKernel(advised)?.cause, soleKernel(later)?.cause];
  const differs = ([name, word]: [string, unknown]): boolean =>
    typeof word === "string" && (is?.evidence[name] ?? word) !== word;
  return was?.id !== is?.id || Object.entries(was?.evidence ?? {}).some(differs);
}

/** The kernel is missing where its neighbours go on beside new ones. Without new ones, a filter may have left it out. */
function replacement(id: string, last: Appearance, lines: KernelHistory["lines"]): Fate | null {
  const linesIn = ({ kernels }: Snapshot): Line[] => present(kernels.map((kernel) => lines.get(kernel)));
  const [next] = linesIn(last.snapshot).flatMap((line) => appearancesAfter(line, last.snapshot));
  if (!next || next.snapshot.kernels.length < next.snapshot.stored.kernelCount) return null;
  const { snapshot } = next;
  const kernels = linesIn(snapshot).flatMap(({ appearances: [first] }) =>
    first.snapshot === snapshot ? first.kernels : [],
  );
  if (kernels.length === 0) return null;
  return { state: "changed", outcome: outcomeOf(id, { snapshot, kernels }, UNJUDGED) };
}

/** What the kernel's own line shows, where the digests that follow are no A/B of it. */
function fateOnLine(id: string, advised: Appearance, { lines, steps }: KernelHistory): Fate | null {
  const line = advised.kernels[0] && lines.get(advised.kernels[0]);
  const start = line?.appearances.find(({ snapshot }) => snapshot === advised.snapshot);
  if (!line || !start) return null;
  const appearances = [start, ...appearancesAfter(line, advised.snapshot)];
  let [withCause, changed]: [Appearance, Fate | null] = [start, null];
  for (const [at, appearance] of appearances.slice(1).entries()) {
    const previous = appearances[at] ?? start;
    // After a fusion, the appearance before is that of the whole group.
    const before =
      appearance.kernels[0] &&
      lines.get(appearance.kernels[0])?.appearances.find(({ snapshot }) => snapshot === previous.snapshot);
    const step = steps.between(before || previous, appearance);
    if (isFusion(id) && isTrial(id, advised, before || previous, appearance))
      return { state: "tried", outcome: outcomeOf(id, appearance, step) };
    const has = isFusion(id) || !line.appearances.includes(appearance) ? null : hasCause(appearance, id);
    if (has === false) {
      const whole = steps.between(withCause, appearance);
      return { state: hasMoved(whole) ? "tried" : "gone", outcome: outcomeOf(id, appearance, whole) };
    }
    if (has && step.verdict === "faster" && asksForOther(advised, appearance))
      return { state: "tried", outcome: outcomeOf(id, appearance, step) };
    if (has) withCause = appearance;
    if (hasMoved(step) || jobOf(appearance.kernels[0]?.name ?? "") !== jobOf(previous.kernels[0]?.name ?? ""))
      changed ??= { state: "changed", outcome: outcomeOf(id, appearance, step) };
  }
  return changed ?? replacement(id, tipOf(line), lines);
}

/** A faster version of the kernel in the same capture, such as `blur_v2`, may be the advice already taken. */
function twinOf(id: string, advised: Appearance): Fate | null {
  const { snapshot } = advised;
  const own = soleKernel(advised);
  const twin =
    own &&
    snapshot.kernels.find((other) => areVersions(own.name, other.name) && (meanNs(other) ?? 0) < (meanNs(own) ?? 0));
  return twin ? { state: "twin", outcome: outcomeOf(id, { snapshot, kernels: [twin] }, UNJUDGED) } : null;
}

/** `changes` are the comparisons that digests made of a kernel of this name. */
export function fateOf(id: string, advised: Appearance, changes: OwnChange[], known: KernelHistory): Fate {
  const { snapshots } = known.chronology;
  // A try that failed is worth knowing of even if the advice was given again since.
  const trials = changes.filter(
    ({ before, after, step }) =>
      (isTrial(id, advised, before, after) || isReported(id, before, after, step)) &&
      (after.snapshot.whyNotAdopted || snapshots.indexOf(after.snapshot) > snapshots.indexOf(advised.snapshot)) &&
      known.links.areOneProgram(advised.snapshot, before.snapshot),
  );
  // The prediction was for one GPU and workload, so a try on those tests it best.
  const { workload, conditions } = advised.snapshot.stored;
  const nearness = ({ stored }: Snapshot): number =>
    2 * Number(stored.workload === workload) + Number(stored.conditions.gpu === conditions.gpu);
  const outcomes = rankBy(trials, ({ before }) => nearness(before.snapshot)).map(({ after, step }) =>
    outcomeOf(id, after, step),
  );
  const adopted = outcomes.find((outcome) => outcome.adopted);
  if (adopted) return { state: "tried", outcome: adopted };
  return fateOnLine(id, advised, known) ?? twinOf(id, advised) ?? { state: "open", outcome: outcomes[0] ?? null };
}
