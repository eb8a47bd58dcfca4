import { present, rankBy } from "../support/collections.js";
import type { Change, Spread, Verdict } from "./judge.js";
import type { Correctness } from "./scores.js";
import type { FigureChange } from "./timed-series.js";
import type { WorkloadComparison } from "./workload.js";

export type Overall = Verdict | "mixed" | "incorrect";

/** A slowdown is never outvoted: beside a speed-up it makes the result mixed. */
function firmVerdict(verdicts: Overall[]): Overall | null {
  const has = (verdict: Overall): boolean => verdicts.includes(verdict);
  if (has("incorrect")) return "incorrect";
  if (has("mixed") || (has("slower") && has("faster"))) return "mixed";
  return has("slower") ? "slower" : null;
}

/** Too few or too noisy runs for a verdict, yet every one of the candidate's is worse than all of the baseline's. */
function looksWorse({ verdict, baseline, candidate, better }: FigureChange): boolean {
  if (verdict !== "inconclusive" || !baseline || !candidate) return false;
  const usual = ({ values, outliers }: Spread): number[] => values.filter((value) => !outliers.includes(value));
  const [low, high] = better === "higher" ? [candidate, baseline] : [baseline, candidate];
  return Math.max(...usual(low)) < Math.min(...usual(high));
}

/** One workload's verdict, from its total kernel time, which is null where it decides nothing, its figures and its scores. */
export function workloadVerdict(
  total: Change | null,
  endToEnd: FigureChange[],
  scores: Correctness[],
  margin: number,
  hasNewFailure: boolean,
): Overall {
  const verdicts: Overall[] = present([total, ...endToEnd]).map(({ verdict }) => verdict);
  if (scores.some(({ outcome }) => outcome === "fail")) return "incorrect";
  const isInDoubt =
    hasNewFailure ||
    scores.some(({ outcome }) => outcome !== "pass") ||
    endToEnd.some((change) => looksWorse(change) && Math.abs((change.ratio ?? 1) - 1) > margin / 100);
  const isUntimed = !total?.baseline && !total?.candidate;
  const isSame = isUntimed
    ? endToEnd.length > 0 && endToEnd.every(({ verdict }) => verdict === "same")
    : total?.verdict === "same" && endToEnd.every(({ kind, verdict }) => kind === "end-to-end" || verdict === "same");
  const otherwise = verdicts.includes("faster") ? "faster" : isSame ? "same" : "inconclusive";
  return firmVerdict(verdicts) ?? (isInDoubt ? "inconclusive" : otherwise);
}

/** The figures that a workload's verdict and the gates rest on, the main one first. */
export function decidingFigures({ isOfSteps, total, endToEnd }: WorkloadComparison): Change[] {
  return isOfSteps ? rankBy(endToEnd, ({ kind }) => Number(kind === "step")) : [total, ...endToEnd];
}

/** A candidate's verdict over all its workloads. */
export function candidateVerdict(workloads: WorkloadComparison[], margin: number): Overall {
  const verdicts = workloads.map(({ verdict }) => verdict);
  const firm = firmVerdict(verdicts);
  if (firm) return firm;
  // An inconclusive workload could hide a regression, unless its interval rules one out.
  const mayBeSlower = (workload: WorkloadComparison): boolean => {
    const [main = workload.total] = decidingFigures(workload);
    return (
      workload.verdict === "inconclusive" &&
      (main.verdict !== "inconclusive" || (main.interval?.[1] ?? Number.POSITIVE_INFINITY) > 1 + margin / 100)
    );
  };
  if (verdicts.includes("faster") && !workloads.some(mayBeSlower)) return "faster";
  return verdicts.length > 0 && verdicts.every((verdict) => verdict === "same") ? "same" : "inconclusive";
}
