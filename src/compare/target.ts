// A team's own rule, such as "ship at 1.3× or better". Like a verdict, it is settled by an interval and not by a mean.
import { parseUnit } from "../gpu/units.js";
import { distinct } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import { fold } from "../support/text.js";
import type { Comparison } from "./compare.js";
import type { Interval } from "./interval.js";
import { type Change, criteriaFor, judge } from "./judge.js";
import { isSpeed, type Scope, type TimedSeries } from "./timed-series.js";
import type { WorkloadComparison } from "./workload.js";

export interface Limit {
  value: number;
  unit: string | null;
}

/** As run.yaml gives it. It has one of `speedup`, `atLeast` and `atMost`. */
export interface Target {
  name?: string | undefined;
  figure?: string | undefined;
  speedup?: number | undefined;
  atLeast?: Limit | undefined;
  atMost?: Limit | undefined;
  variants?: string[] | undefined;
  workloads?: string[] | undefined;
}

const WORST_FIRST = ["not met", "not shown", "met"] as const;
export type TargetOutcome = (typeof WORST_FIRST)[number];

/** One target for one figure of one variant on one workload. */
export interface TargetResult extends Scope {
  name: string | null;
  figure: string;
  rule: "speedup" | "atLeast" | "atMost";
  /** This and what was measured are factors for a speedup, and otherwise in `unit`. */
  wanted: number;
  unit: string | null;
  measured: number | null;
  /** Where the true value lies. */
  interval: Interval | null;
  outcome: TargetOutcome;
  /** What settled it, or left it open, apart from the interval. */
  reason: "incorrect" | "unchecked" | "no-data" | "not-comparable" | "few-runs" | "noise" | null;
}

type Ratio = Omit<Change, "verdict">;
type Measured = Pick<TargetResult, "measured" | "interval" | "outcome" | "reason">;

const KERNEL_TIME = "kernel time";
const NOT_MEASURED: Measured = { measured: null, interval: null, outcome: "not shown", reason: "no-data" };

export function worstOutcome(results: Pick<TargetResult, "outcome">[]): TargetOutcome {
  return WORST_FIRST.find((worst) => results.some(({ outcome }) => outcome === worst)) ?? "not shown";
}

/** With too few runs for an interval, the ratio may be off by the noise bound beyond the nearest runs. */
function intervalOf({ interval, bound, baseline, candidate }: Ratio): Interval | null {
  if (interval || !bound || !baseline || !candidate) return interval;
  return [candidate.min / baseline.max / bound.factor, (candidate.max / baseline.min) * bound.factor];
}

function outcomeOf([low, high]: Interval, isEnough: (value: number) => boolean): TargetOutcome {
  return isEnough(low) !== isEnough(high) ? "not shown" : isEnough(low) ? "met" : "not met";
}

/** `inTermsOf` turns a ratio into what the target is stated in. */
function measuredBy(
  change: Ratio,
  inTermsOf: (ratio: number) => number,
  isEnough: (value: number) => boolean,
): Measured {
  if (change.ratio === null) return NOT_MEASURED;
  const [low, high] = (intervalOf(change) ?? []).map(inTermsOf).sort((a, b) => a - b);
  const measured = inTermsOf(change.ratio);
  if (!low || !high) return { measured, interval: null, outcome: "not shown", reason: "not-comparable" };
  const outcome = outcomeOf([low, high], isEnough);
  return {
    measured,
    interval: [low, high],
    outcome,
    reason: !change.interval ? "few-runs" : change.isTooNoisy && outcome === "not shown" ? "noise" : null,
  };
}

/** `change` is a figure against itself. Zero has no ratio, so a count that reaches it is held to its runs. */
function measuredAlone(change: Ratio, isEnough: (value: number) => boolean): Measured {
  if (!change.baseline) return NOT_MEASURED;
  const { mean, min, max } = change.baseline;
  if (min > 0) return measuredBy(change, (ratio) => ratio * mean, isEnough);
  return {
    measured: mean,
    interval: max > 0 ? [min, max] : null,
    outcome: outcomeOf([min, max], isEnough),
    reason: null,
  };
}

/** A wrong result meets no target, whatever its speed. */
function withScores(measured: Measured, compared: WorkloadComparison | undefined): Measured {
  const outcomes = compared?.correctness.map(({ outcome }) => outcome) ?? [];
  if (outcomes.includes("fail")) return { ...measured, outcome: "not met", reason: "incorrect" };
  const isOpen = measured.outcome === "met" && outcomes.some((outcome) => outcome !== "pass");
  return isOpen ? { ...measured, outcome: "not shown", reason: "unchecked" } : measured;
}

/** The limit in the figure's own unit, if it suits that figure. */
function inUnitOf({ value, unit }: Limit, { name, unit: own }: TimedSeries): number | undefined {
  if (unit === null ? own !== "ns" : [own ?? "", name].some((same) => fold(same) === fold(unit))) return value;
  const [typed, wanted] = [parseUnit(unit ?? "?"), parseUnit(own ?? "?")];
  return typed && typed.kind === wanted?.kind ? (value * typed.scale) / wanted.scale : undefined;
}

function limitFor(limit: Limit, figure: TimedSeries): number {
  const [converted, { unit }, { name, unit: own }] = [inUnitOf(limit, figure), limit, figure];
  if (converted !== undefined) return converted;
  throw new InputError(
    own === "ns"
      ? `${name} is a time, so its limit needs a unit, as in: 5 ms`
      : `${name} is not in ${unit}. Leave the unit out, or give the figure that unit.`,
  );
}

function named(wanted: string[] | undefined, all: string[], kind: string): string[] {
  return (wanted ?? all).map((name) => {
    const found = all.find((other) => fold(other) === fold(name));
    if (found === undefined) throw new InputError(`there is no ${kind} "${name}" to check.${suggest(name, all)}`);
    return found;
  });
}

/** Without a `figure`, a speedup is of the speeds or else of kernel time, and a limit is for the figure in its unit. */
function figuresMeant(limit: Limit | undefined, measured: TimedSeries[], hasKernels: boolean): string[] {
  const suited = measured.filter((series) => (limit ? inUnitOf(limit, series) !== undefined : isSpeed(series)));
  if (suited.length === 0 && !limit && (hasKernels || measured.length === 0)) return [KERNEL_TIME];
  return distinct((suited.length > 0 ? suited : measured).map(({ name }) => name));
}

function resultsOf(target: Target, timed: TimedSeries[], comparison: Comparison | null): TargetResult[] {
  const { name = null, speedup, atLeast, atMost } = target;
  const limit = atLeast ?? atMost;
  const compared = comparison?.candidates.flatMap(({ workloads }) => workloads) ?? [];
  if (!limit && !comparison)
    throw new InputError("a speedup needs a baseline and another variant. For one build, use atLeast or atMost.");
  const deciding = timed.filter(({ isContext }) => !isContext);
  const measured = distinct(deciding.map((series) => series.name));
  const kernels = limit ? [] : compared.flatMap((one) => one.kernels.map(({ label }) => label));
  const figures = target.figure
    ? named([target.figure], distinct([...measured, ...(kernels[0] ? [KERNEL_TIME] : []), ...kernels]), "figure")
    : figuresMeant(limit, deciding, kernels.length > 0);
  if (limit && figures.length !== 1)
    throw new InputError(`a limit is for one end-to-end figure or benchmark, as in: figure: ${measured[0] ?? "fps"}`);
  const scopes = [...timed, ...compared];
  const builds = distinct(scopes.map(({ variant }) => variant)).filter((variant) => variant !== comparison?.baseline);
  const skipped = comparison?.candidates.flatMap((candidate) => candidate.skipped) ?? [];
  const variants = named(target.variants, comparison?.candidates.map(({ variant }) => variant) ?? builds, "candidate");
  const workloads = named(
    target.workloads,
    distinct([...scopes.map(({ workload }) => workload), ...skipped]),
    "workload",
  );
  const { headline } = criteriaFor(variants.length * workloads.length, 0, 0);

  function resultOf(figure: string, variant: string, workload: string): TargetResult[] {
    const inScope = (scope: Scope): boolean => scope.variant === variant && scope.workload === workload;
    const [own, common] = [compared.find(inScope), { name, figure, variant, workload }];
    const same = timed.filter((series) => series.name === figure);
    // A benchmark may belong to one workload alone.
    if (same[0] && !target.workloads && !same.some((series) => series.workload === workload)) return [];
    if (limit && same[0]) {
      const [wanted, sample] = [limitFor(limit, same[0]), same.find(inScope)];
      // Against itself, a figure's interval is how far a repeat of all its runs could differ.
      const change = sample && judge(sample, sample, headline);
      const isEnough = (value: number): boolean => (atLeast ? value >= wanted : value <= wanted);
      const found = change ? measuredAlone(change, isEnough) : NOT_MEASURED;
      return [
        { ...common, rule: atLeast ? "atLeast" : "atMost", wanted, unit: same[0].unit, ...withScores(found, own) },
      ];
    }
    const change = same[0]
      ? own?.endToEnd.find((one) => one.name === figure)
      : figure === KERNEL_TIME
        ? own?.total
        : own?.kernels.find(({ label }) => label === figure);
    if (change?.baseline?.min === 0 || change?.candidate?.min === 0)
      throw new InputError(`${figure} reaches 0, so it has no speedup. Give it a limit, as in: atMost: 0`);
    const [wanted, power] = [speedup ?? 1, same[0]?.better === "higher" ? 1 : -1];
    const found = change
      ? measuredBy(
          change,
          (ratio) => ratio ** power,
          (value) => value >= wanted,
        )
      : NOT_MEASURED;
    return [{ ...common, rule: "speedup", wanted, unit: null, ...withScores(found, own) }];
  }

  return variants.flatMap((variant) =>
    figures.flatMap((figure) => workloads.flatMap((workload) => resultOf(figure, variant, workload))),
  );
}

export function checkTargets(targets: Target[], timed: TimedSeries[], comparison: Comparison | null): TargetResult[] {
  return targets.flatMap((target) => resultsOf(target, timed, comparison));
}

export const NO_TARGET = "there is no target to check; write one under target in run.yaml";

/** Why these results fail the gate, if they do. What is not shown never passes. */
export function targetFailure(results: TargetResult[]): string | undefined {
  const outcome = worstOutcome(results);
  const first = results.find((result) => result.outcome === outcome);
  if (!first || outcome === "met") return undefined;
  const scope = [first.variant && `of ${first.variant}`, first.workload && `at ${first.workload}`].filter(Boolean);
  return `the target for ${[first.figure, ...scope].join(" ")} is ${outcome}`;
}
