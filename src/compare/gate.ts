import { LAUNCH_JITTER_NS } from "../model/kernel.js";
import type { Comparison } from "./compare.js";
import { type Change, OTHER_DAY_MARGIN } from "./judge.js";
import { decidingFigures } from "./overall.js";
import type { BySide } from "./pair.js";
import type { WorkloadComparison } from "./workload.js";

/** Each gate also fails on everything before it. */
export const GATES = ["incorrect", "slower", "inconclusive"] as const;
export type Gate = (typeof GATES)[number];

/** However noisy the runs are, these hide no loss. */
function isBetterInEveryRun({ baseline, candidate, better }: Change & { better?: string }): boolean {
  const [low, high] = better === "higher" ? [baseline, candidate] : [candidate, baseline];
  return low !== null && high !== null && low.max < high.min;
}

export const isUnjudged = (change: Change): boolean =>
  (change.isTooNoisy && !isBetterInEveryRun(change)) ||
  change.reason === "few-runs" ||
  change.reason === "not-comparable";

const takesMoreCycles = ({ reason, ratio }: Pick<Change, "reason" | "ratio">): boolean =>
  reason === "clock" && (ratio ?? 1) > 1;

/** Kernels of one build have repeated well within this factor, so no gate passes it for want of a verdict. */
export const PLAIN_LOSS = 1.2;

export type Judged = Omit<Change, "verdict"> & { better?: string; launchNs?: Partial<BySide<number | null>> };

/** It has no verdict, yet its stated figure is much worse, or is worse with or without one long launch. */
function looksSlower(change: Judged): boolean {
  const { reason, ratio, longLaunch, better, launchNs } = change;
  if (reason === "long-launch") return Math.max(ratio ?? 1, longLaunch?.ratio ?? 1) > 1 + OTHER_DAY_MARGIN / 100;
  const loss = better === "higher" ? 1 / (ratio ?? 1) : (ratio ?? 1);
  const jitter = LAUNCH_JITTER_NS / (launchNs?.baseline ?? Number.POSITIVE_INFINITY);
  return (reason === "noise" || reason === "few-runs") && loss > PLAIN_LOSS + jitter;
}

/** What fails the gate in one figure that has no verdict. History holds a digest to earlier ones by it. */
export const mayHideLoss = (change: Judged): boolean => looksSlower(change) || takesMoreCycles(change);

/** Noise leaves a result open after a fair test. These were never put to one. */
function wasNotCompared(workload: WorkloadComparison): boolean {
  const figures = decidingFigures(workload);
  const [total = workload.total] = figures;
  const measured = figures.filter(({ baseline, candidate }) => baseline || candidate);
  return (
    workload.blockers.length > 0 ||
    isUnjudged(total) ||
    measured.some(({ reason }) => reason === "no-data") ||
    (total.ratio === null && measured.some(isUnjudged))
  );
}

const hasTimes = ({ total, endToEnd }: WorkloadComparison): boolean =>
  [total, ...endToEnd].some(({ ratio }) => ratio !== null);

/** Why this comparison fails the gate, if it does. What could not be compared never passes. */
export function gateFailure({ candidates }: Comparison, gate: Gate): string | undefined {
  const workloads = candidates.flatMap((candidate) => candidate.workloads);
  const isSlower = (workload: WorkloadComparison): boolean =>
    workload.kernels.some(({ regression }) => regression) ||
    decidingFigures(workload).some(({ verdict }) => verdict === "slower");
  const isUnchecked = ({ correctness }: WorkloadComparison): boolean =>
    correctness.some(({ outcome }) => outcome !== "pass");
  const hidesCycles = ({ total, kernels }: WorkloadComparison): boolean => [total, ...kernels].some(takesMoreCycles);
  const mayBeSlower = (workload: WorkloadComparison): boolean =>
    [...decidingFigures(workload), ...(workload.isOfSteps ? [] : workload.kernels)].some(looksSlower);
  const checks: [Gate, boolean, string][] = [
    ["incorrect", candidates.some(({ verdict }) => verdict === "incorrect"), "a result is incorrect"],
    ["slower", workloads.some(isSlower), "a result is slower"],
    ["incorrect", workloads.some(isUnchecked), "a score could not be checked"],
    ["slower", workloads.some(hidesCycles), "a kernel takes more cycles, which a faster clock hides"],
    ["slower", workloads.some(mayBeSlower), "a result looks slower, and the runs cannot rule that out"],
    ["slower", workloads.some(wasNotCompared) || !workloads.some(hasTimes), "the times could not be compared"],
    ["inconclusive", candidates.some(({ verdict }) => verdict === "inconclusive"), "a result is inconclusive"],
  ];
  return checks.find(([level, fails]) => fails && GATES.indexOf(level) <= GATES.indexOf(gate))?.[2];
}

/** Why a gate over these comparisons would pass without checking anything, if it would. */
export function emptyGate(comparisons: Comparison[], gate: Gate): string | undefined {
  if (comparisons.length === 0) return "there is no comparison to check";
  const hasScores = comparisons.some(({ candidates }) =>
    candidates.some(({ workloads }) => workloads[0]?.correctness[0]),
  );
  return gate === "incorrect" && !hasScores
    ? "there is no score to check; name one under correctness in run.yaml"
    : undefined;
}
