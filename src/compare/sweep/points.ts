import type { CauseId, Evidence } from "../../diagnose/causes/rules.js";
import type { KernelClass } from "../../diagnose/classify.js";
import { operationRate, type Rates } from "../../diagnose/rates.js";
import { type Figure, figureOf } from "../../model/figure.js";
import { type KernelId, launchCount } from "../../model/kernel.js";
import type { Setting } from "../../model/setting.js";
import { highest, present, rankBy, sum } from "../../support/collections.js";
import type { Blocker } from "../comparability.js";
import { type Change, type Spread, spreadOf } from "../judge.js";
import type { EndToEnd } from "../results.js";
import type { Correctness } from "../scores.js";
import type { Scope } from "../timed-series.js";
import { largestOf } from "./cliffs.js";
import type { CountedTrial } from "./tuned-kernel.js";

/**
 * Why a setting takes no part in the ranking. `not-run`: it has no capture, or never launched the kernel.
 * `incomplete`: it lacks another kernel, and nothing shows that it did the whole job.
 */
export type Exclusion = "incorrect" | "failed" | "skipped" | "not-run" | "incomplete" | "untimed";

/** One setting of a sweep. */
export interface Point {
  parameters: Setting;
  /** `tied`: the runs do not show that it is slower than the best. */
  standing: "best" | "tied" | "slower" | "not-comparable" | Exclusion;
  /** The series and the kernels that its figures are from. */
  variant: string | null;
  workload: string | null;
  keys: KernelId[];
  /** Kernels that count under other settings, and that this one does not launch. */
  lacks: string[];
  /** What it is ranked by: `timeNs`, or an end-to-end figure where nothing was profiled. */
  stated: Figure | null;
  /** The time of the kernels that count, for one launch or one run as the sweep's `per` says. */
  timeNs: number | null;
  /** The times of the runs that lie apart, and the duration of a cold launch. `timeNs` leaves them out. */
  outliers: number[];
  coldNs: number | null;
  /** Its stated figure over the best setting's. */
  ratio: number | null;
  /** The verdict against the best setting. */
  change: Change | null;
  blockers: Blocker[];
  runs: number;
  launches: number;
  failed: number;
  /** What run.yaml or the profiler says went wrong. */
  failure: string | null;
  /** Of the tuned kernel. */
  rates: Partial<Rates> | null;
  registers: number | null;
  occupancy: number | null;
  class: KernelClass | null;
  cause: CauseId | null;
  evidence: Evidence | null;
  correctness: Correctness[];
  endToEnd: { name: string; mean: Figure }[];
}

/** What a point says of itself, before it is judged against another. */
export type PointFacts = Omit<Point, "standing" | "ratio" | "change" | "blockers">;

/** A setting of which only its time, or one other figure, is known. */
export function measuredFacts(
  parameters: Setting,
  scope: Scope,
  spread: Spread | null,
  unit: string | null = "ns",
): PointFacts {
  return {
    parameters,
    variant: scope.variant || null,
    workload: scope.workload || null,
    keys: [],
    lacks: [],
    stated: spread && figureOf(spread.mean, unit),
    timeNs: (unit === "ns" && spread?.mean) || null,
    runs: spread?.runs ?? 0,
    outliers: (unit === "ns" && spread?.outliers) || [],
    coldNs: null,
    launches: 0,
    failed: 0,
    failure: null,
    rates: null,
    registers: null,
    occupancy: null,
    class: null,
    cause: null,
    evidence: null,
    correctness: [],
    endToEnd: [],
  };
}

export function pointRates({ rates }: Point): Record<"operationRate" | "byteRate", Figure> {
  return {
    operationRate: operationRate(rates?.operationsPerSecond ?? null, rates?.arithmetic ?? null),
    byteRate: { value: rates?.bytesPerSecond ?? null, kind: "byteRate" },
  };
}

export function exclusionOf(
  { kernels, failure, mayBeIncomplete }: CountedTrial,
  correctness: Correctness[],
  sameWork: boolean | undefined,
): Exclusion | null {
  if (failure || kernels.some(({ failed }) => failed > 0)) return "failed";
  if (kernels.length === 0) return "not-run";
  if (correctness.some(({ outcome }) => outcome === "fail")) return "incorrect";
  if (mayBeIncomplete && !sameWork && !correctness.some(({ outcome }) => outcome === "pass")) return "incomplete";
  return kernels.some(({ totalNs }) => totalNs === null) ? "untimed" : null;
}

export function factsOf(trial: CountedTrial, time: Spread | null, endToEnd: EndToEnd[]): PointFacts {
  const { setting, series, kernels, timings, failure, lacks } = trial;
  const kernel = largestOf(trial);
  return {
    ...measuredFacts(setting, series, time),
    keys: rankBy(kernels, (one) => Number(one === kernel)).map(({ key }) => key),
    lacks,
    coldNs: highest(...kernels.map(({ key }) => timings.coldNs.get(key))) ?? null,
    launches: launchCount(kernels),
    failed: sum(kernels.map(({ failed }) => failed)),
    failure,
    rates: kernel?.rates ?? null,
    registers: kernel?.metrics.registers ?? null,
    occupancy: kernel?.residency.occupancy ?? null,
    class: kernel?.class ?? null,
    cause: kernel?.causes[0]?.id ?? null,
    evidence: kernel?.causes[0]?.evidence ?? null,
    endToEnd: endToEnd.map(({ name, unit, of }) => {
      const values = present(of(series.variant, series.workload)).map(({ value }) => value);
      const value = spreadOf({ values, resolution: 0 })?.mean ?? null;
      return { name, mean: { value, kind: "ratio", unit: unit ?? "" } };
    }),
  };
}
