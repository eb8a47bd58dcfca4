import type { CauseId } from "../../diagnose/causes/rules.js";
import type { KernelClass } from "../../diagnose/classify.js";
import type { Figure } from "../../model/figure.js";
import { type KernelId, launchCount } from "../../model/kernel.js";
import type { Setting } from "../../model/setting.js";
import { geometricMean, present, sum } from "../../support/collections.js";
import type { Blocker } from "../comparability.js";
import type { Change, Spread } from "../judge.js";
import type { EndToEnd } from "../results.js";
import type { Correctness } from "../scores.js";
import { largestOf } from "./cliffs.js";
import type { Trial } from "./trials.js";

/** Why a setting takes no part in the ranking. `not-run`: it has no capture, or never launched the kernel. */
export type Exclusion = "incorrect" | "failed" | "not-run" | "untimed";

/** One setting of a sweep. */
export interface Point {
  parameters: Setting;
  /** `tied`: the runs do not show that it is slower than the best. */
  standing: "best" | "tied" | "slower" | "not-comparable" | Exclusion;
  /** The series and the kernels that its figures are from. */
  variant: string | null;
  workload: string | null;
  keys: KernelId[];
  /** The tuned kernel's time, for one launch or one run as the sweep's `per` says. */
  timeNs: number | null;
  /** Over the best setting's time. */
  ratio: number | null;
  /** The verdict against the best setting. */
  change: Change | null;
  blockers: Blocker[];
  runs: number;
  launches: number;
  failed: number;
  registers: number | null;
  occupancy: number | null;
  class: KernelClass | null;
  cause: CauseId | null;
  correctness: Correctness[];
  endToEnd: { name: string; mean: Figure }[];
}

export function exclusionOf({ kernels }: Trial, correctness: Correctness[]): Exclusion | null {
  if (kernels.some(({ failed }) => failed > 0)) return "failed";
  if (kernels.length === 0) return "not-run";
  if (correctness.some(({ outcome }) => outcome === "fail")) return "incorrect";
  return kernels.some(({ totalNs }) => totalNs === null) ? "untimed" : null;
}

/** What a point says of itself, before it is judged against another. */
export function factsOf(
  trial: Trial,
  time: Spread | null,
  endToEnd: EndToEnd[],
): Omit<Point, "standing" | "ratio" | "change" | "blockers" | "correctness"> {
  const { setting, series, kernels } = trial;
  const kernel = largestOf(trial);
  return {
    parameters: setting,
    variant: series.variant || null,
    workload: series.workload || null,
    keys: kernels.map(({ key }) => key),
    timeNs: time?.mean ?? null,
    runs: time?.runs ?? 0,
    launches: launchCount(kernels),
    failed: sum(kernels.map(({ failed }) => failed)),
    registers: kernel?.metrics.registers ?? null,
    occupancy: kernel?.residency.occupancy ?? null,
    class: kernel?.class ?? null,
    cause: kernel?.causes[0]?.id ?? null,
    endToEnd: endToEnd.map(({ name, unit, of }) => {
      const values = present(of(series.variant, series.workload)).map(({ value }) => value);
      const value = values.length > 0 ? geometricMean(values) : null;
      return { name, mean: { value, kind: "ratio", unit: unit ?? "" } };
    }),
  };
}
