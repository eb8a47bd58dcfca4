// What became of each recommendation.
import { hasMoved, type Verdict } from "../compare/judge.js";
import { isFusion } from "../diagnose/fusion.js";
import { originOf } from "../diagnose/origin.js";
import { distinct, distinctBy, groupBy, present, rankBy } from "../support/collections.js";
import type { Chronology } from "./chronology.js";
import { type Source, sourceOf } from "./course.js";
import { appearancesAfter, type Line, tipOf } from "./lines.js";
import { type Appearance, kernelsAt, labelOf, type Snapshot, soleKernel } from "./snapshot.js";
import type { Step, Steps } from "./steps.js";

export interface Outcome extends Source {
  /** What the kernels were called there. */
  label: string;
  verdict: Verdict;
  /** The percent of their time that went. It is negative for a slowdown. */
  measuredGain: number | null;
  /** False for a candidate that was set apart. */
  adopted: boolean;
}

export interface Advice extends Source {
  /** A cause to remove, or a kind of fusion. */
  id: string;
  kernels: string[];
  origin: string;
  evidence: Record<string, string | boolean>;
  workload: string;
  /** Estimates in percent: of these kernels' time, and of all profiled time. */
  predictedGain: number | null;
  saving: number | null;
  /**
   * `tried`: the cause went, or the kernels were fused, in a comparison of them. `gone`: a later digest looked for the
   * cause and did not find it, though the time did not move. `changed`: the kernel moved or was replaced, and nothing
   * shows why. `open`: none of these.
   */
  state: "tried" | "gone" | "changed" | "open";
  /** The digest that shows the state. For open advice, a try that was not adopted. */
  outcome: Outcome | null;
}

interface Context {
  chronology: Chronology;
  lines: Map<Appearance["kernels"][number], Line>;
  steps: Steps;
}

type Fate = Pick<Advice, "state" | "outcome">;

function outcomeOf(appearance: Appearance, { verdict, ratio }: Step): Outcome {
  return {
    ...sourceOf(appearance.snapshot),
    label: labelOf(appearance),
    verdict,
    measuredGain: ratio === null ? null : 100 * (1 - ratio),
    adopted: !appearance.snapshot.whyNotAdopted,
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

/** The kernel is missing where its neighbours go on beside new ones. Without new ones, a filter may have left it out. */
function replacement(last: Appearance, lines: Context["lines"]): Fate | null {
  const linesIn = ({ kernels }: Snapshot): Line[] => present(kernels.map((kernel) => lines.get(kernel)));
  const [next] = linesIn(last.snapshot).flatMap((line) => appearancesAfter(line, last.snapshot));
  if (!next || next.snapshot.kernels.length < next.snapshot.stored.kernelCount) return null;
  const { snapshot } = next;
  const kernels = linesIn(snapshot).flatMap(({ appearances: [first] }) =>
    first.snapshot === snapshot ? first.kernels : [],
  );
  if (kernels.length === 0) return null;
  return { state: "changed", outcome: outcomeOf({ snapshot, kernels }, { verdict: "inconclusive", ratio: null }) };
}

/** What the kernel's own line shows, where the digests that follow are no A/B of it. */
function fateOnLine(id: string, advised: Appearance, { lines, steps }: Context): Fate | null {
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
      return { state: "tried", outcome: outcomeOf(appearance, step) };
    const has = isFusion(id) || !line.appearances.includes(appearance) ? null : hasCause(appearance, id);
    if (has === false) {
      const whole = steps.between(withCause, appearance);
      return { state: hasMoved(whole) ? "tried" : "gone", outcome: outcomeOf(appearance, whole) };
    }
    if (has) withCause = appearance;
    if (hasMoved(step) || appearance.kernels[0]?.name !== previous.kernels[0]?.name)
      changed ??= { state: "changed", outcome: outcomeOf(appearance, step) };
  }
  return changed ?? replacement(tipOf(line), lines);
}

function fateOf(id: string, advised: Appearance, context: Context): Fate {
  const { snapshots, ownChanges } = context.chronology;
  const given = snapshots.indexOf(advised.snapshot);
  // A try that failed is worth knowing of even if the advice was given again since.
  const trials = snapshots
    .filter(({ whyNotAdopted }, at) => at > given || whyNotAdopted)
    .flatMap((snapshot) => ownChanges.get(snapshot) ?? [])
    .filter(({ before, after }) => isTrial(id, advised, before, after));
  // The prediction was for one GPU and workload, so a try on those tests it best.
  const { workload, conditions } = advised.snapshot.stored;
  const outcomes = rankBy(
    trials,
    ({
      before: {
        snapshot: { stored },
      },
    }) => 2 * Number(stored.workload === workload) + Number(stored.conditions.gpu === conditions.gpu),
  ).map((trial) => outcomeOf(trial.after, trial));
  const adopted = outcomes.find((outcome) => outcome.adopted);
  if (adopted) return { state: "tried", outcome: adopted };
  return fateOnLine(id, advised, context) ?? { state: "open", outcome: outcomes[0] ?? null };
}

/** Advice that several digests gave is listed once, with the latest estimate. Largest first. */
export function adviceOf(context: Context, isWanted: (appearance: Appearance) => boolean): Advice[] {
  const { snapshots, reused } = context.chronology;
  const given = snapshots
    .filter((snapshot) => !snapshot.whyNotAdopted && !reused.has(snapshot))
    .flatMap((snapshot) =>
      snapshot.stored.advice.map((advice) => ({
        advice,
        appearance: { snapshot, kernels: kernelsAt(snapshot, advice.kernels) },
      })),
    )
    .filter(({ appearance }) => isWanted(appearance));
  const repeats = groupBy(given, ({ advice, appearance }) =>
    [advice.id, ...distinct(appearance.kernels.map(({ name }) => name)).sort()].join("\n"),
  );
  const all = [...repeats.values()].flatMap((same) => {
    const newestFirst = [...groupBy(same, ({ appearance }) => appearance.snapshot).values()]
      .map(([first]) => first)
      .reverse();
    // Advice that the next digest gave again was not settled in between, unless the cause went and came back.
    const settled = newestFirst.filter(({ appearance }, at) => {
      const line = appearance.kernels[0] && context.lines.get(appearance.kernels[0]);
      const again = newestFirst[at - 1]?.appearance.snapshot;
      return !again || !line || appearancesAfter(line, appearance.snapshot)[0]?.snapshot !== again;
    });
    const fates = settled.map(({ advice, appearance }): Advice => {
      return {
        ...sourceOf(appearance.snapshot),
        id: advice.id,
        kernels: appearance.kernels.map(({ label }) => label),
        origin: originOf(appearance.kernels[0]?.name ?? ""),
        evidence: (!isFusion(advice.id) && soleKernel(appearance)?.cause?.evidence) || {},
        workload: appearance.snapshot.stored.workload,
        predictedGain: advice.gain,
        saving: advice.saving,
        ...fateOf(advice.id, appearance, context),
      };
    });
    return distinctBy(
      fates.filter(({ state }, at) => at === 0 || state === "tried"),
      ({ state, outcome }) => `${state} ${outcome?.page}`,
    );
  });
  return rankBy(all, ({ saving }) => saving);
}
