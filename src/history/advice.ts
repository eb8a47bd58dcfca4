// What became of each recommendation.
import { hasMoved, type Verdict } from "../compare/judge.js";
import { distinct, distinctBy, groupBy, present, rankBy } from "../support/collections.js";
import { type Source, sourceOf } from "./course.js";
import { type Line, stopsAfter, tipOf } from "./lines.js";
import { factsOf, kernelsAt, labelOf, type Snapshot, type Stop } from "./snapshot.js";
import type { Step, Steps } from "./steps.js";
import type { Timeline } from "./timeline.js";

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
  timeline: Timeline;
  lines: Map<Stop["kernels"][number], Line>;
  steps: Steps;
}

type Fate = Pick<Advice, "state" | "outcome">;
const FUSIONS = ["chain", "pointwise", "foreach"];

function outcomeOf(stop: Stop, { verdict, ratio }: Step): Outcome {
  return {
    ...sourceOf(stop.snapshot),
    label: labelOf(stop),
    verdict,
    measuredGain: ratio === null ? null : 100 * (1 - ratio),
    adopted: !stop.snapshot.traced.apart,
  };
}

/** Null where the capture can neither show the cause nor rule it out. */
function hasCause(stop: Stop, id: string): boolean | null {
  const facts = factsOf(stop);
  if (!facts) return null;
  const found: (string | undefined)[] = [facts.cause?.id, ...(facts.otherCauses ?? [])];
  if (found.includes(id)) return true;
  const unchecked: string[] = facts.unchecked ?? stop.snapshot.traced.unchecked;
  return unchecked.includes(id) || facts.class === "unknown" || found.includes("debug-build") ? null : false;
}

function isTrial(id: string, advised: Stop, before: Stop, after: Stop): boolean {
  const isAbout = advised.kernels.every(({ name }) => before.kernels.some((kernel) => kernel.name === name));
  if (!isAbout) return false;
  if (FUSIONS.includes(id)) return after.kernels.length < before.kernels.length;
  return hasCause(before, id) === true && hasCause(after, id) === false;
}

/** The kernel is missing where its neighbours go on beside new ones. Without new ones, a filter may have left it out. */
function replacement(last: Stop, lines: Context["lines"]): Fate | null {
  const linesIn = ({ kernels }: Snapshot): Line[] => present(kernels.map((kernel) => lines.get(kernel)));
  const [next] = linesIn(last.snapshot).flatMap((line) => stopsAfter(line, last.snapshot));
  if (!next || next.snapshot.kernels.length < next.snapshot.traced.kernelCount) return null;
  const { snapshot } = next;
  const kernels = linesIn(snapshot).flatMap(({ stops: [first] }) => (first.snapshot === snapshot ? first.kernels : []));
  if (kernels.length === 0) return null;
  return { state: "changed", outcome: outcomeOf({ snapshot, kernels }, { verdict: "inconclusive", ratio: null }) };
}

/** What the kernel's own line shows, where the digests that follow are no A/B of it. */
function fateOnLine(id: string, advised: Stop, { lines, steps }: Context): Fate | null {
  const line = advised.kernels[0] && lines.get(advised.kernels[0]);
  const start = line?.stops.find(({ snapshot }) => snapshot === advised.snapshot);
  if (!line || !start) return null;
  const stops = [start, ...stopsAfter(line, advised.snapshot)];
  let [withCause, changed]: [Stop, Fate | null] = [start, null];
  for (const [at, stop] of stops.slice(1).entries()) {
    const previous = stops[at] ?? start;
    // After a fusion, the stop before is that of the whole group.
    const before =
      stop.kernels[0] && lines.get(stop.kernels[0])?.stops.find(({ snapshot }) => snapshot === previous.snapshot);
    const step = steps.between(before || previous, stop);
    if (FUSIONS.includes(id) && isTrial(id, advised, before || previous, stop))
      return { state: "tried", outcome: outcomeOf(stop, step) };
    const has = FUSIONS.includes(id) || !line.stops.includes(stop) ? null : hasCause(stop, id);
    if (has === false) {
      const whole = steps.between(withCause, stop);
      return { state: hasMoved(whole) ? "tried" : "gone", outcome: outcomeOf(stop, whole) };
    }
    if (has) withCause = stop;
    if (hasMoved(step) || stop.kernels[0]?.name !== previous.kernels[0]?.name)
      changed ??= { state: "changed", outcome: outcomeOf(stop, step) };
  }
  return changed ?? replacement(tipOf(line), lines);
}

function fateOf(id: string, advised: Stop, context: Context): Fate {
  const { snapshots, ownChanges } = context.timeline;
  const given = snapshots.indexOf(advised.snapshot);
  // A try that failed is worth knowing of even if the advice was given again since.
  const trials = snapshots
    .filter(({ traced }, at) => at > given || traced.apart)
    .flatMap((snapshot) => ownChanges.get(snapshot) ?? [])
    .filter(({ before, after }) => isTrial(id, advised, before, after));
  // The prediction was for one GPU and workload, so a try on those tests it best.
  const { workload, conditions } = advised.snapshot.traced;
  const outcomes = rankBy(
    trials,
    ({
      before: {
        snapshot: { traced },
      },
    }) => 2 * Number(traced.workload === workload) + Number(traced.conditions.gpu === conditions.gpu),
  ).map((trial) => outcomeOf(trial.after, trial));
  const adopted = outcomes.find((outcome) => outcome.adopted);
  if (adopted) return { state: "tried", outcome: adopted };
  return fateOnLine(id, advised, context) ?? { state: "open", outcome: outcomes[0] ?? null };
}

/** Advice that several digests gave is listed once, with the latest estimate. Largest first. */
export function adviceOf(context: Context, isWanted: (stop: Stop) => boolean): Advice[] {
  const { snapshots, reused } = context.timeline;
  const given = snapshots
    .filter((snapshot) => !snapshot.traced.apart && !reused.has(snapshot))
    .flatMap((snapshot) =>
      snapshot.traced.advice.map((advice) => ({
        advice,
        stop: { snapshot, kernels: kernelsAt(snapshot, advice.kernels) },
      })),
    )
    .filter(({ stop }) => isWanted(stop));
  const repeats = groupBy(given, ({ advice, stop }) =>
    [advice.id, ...distinct(stop.kernels.map(({ name }) => name)).sort()].join("\n"),
  );
  const all = [...repeats.values()].flatMap((same) => {
    const newestFirst = [...groupBy(same, ({ stop }) => stop.snapshot).values()].map(([first]) => first).reverse();
    // Advice that the next digest gave again was not settled in between, unless the cause went and came back.
    const settled = newestFirst.filter(({ stop }, at) => {
      const line = stop.kernels[0] && context.lines.get(stop.kernels[0]);
      const again = newestFirst[at - 1]?.stop.snapshot;
      return !again || !line || stopsAfter(line, stop.snapshot)[0]?.snapshot !== again;
    });
    const fates = settled.map(({ advice, stop }): Advice => {
      const isFusion = FUSIONS.includes(advice.id);
      return {
        ...sourceOf(stop.snapshot),
        id: advice.id,
        kernels: stop.kernels.map(({ label }) => label),
        origin: stop.kernels[0]?.origin ?? "own",
        evidence: (!isFusion && factsOf(stop)?.cause?.evidence) || {},
        workload: stop.snapshot.traced.workload,
        predictedGain: advice.gain,
        saving: advice.saving,
        ...fateOf(advice.id, stop, context),
      };
    });
    return distinctBy(
      fates.filter(({ state }, at) => at === 0 || state === "tried"),
      ({ state, outcome }) => `${state} ${outcome?.page}`,
    );
  });
  return rankBy(all, ({ saving }) => saving);
}
