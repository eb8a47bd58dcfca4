import type { Kernel } from "../profile/kernel.js";
import type { Conditions } from "../profile/run.js";
import { sum } from "../support/collections.js";
import { type Blocker, findBlockers, looksLikeOneBinary, unknownConditions } from "./comparability.js";
import { type Change, hasMoved, judge, type Sample, type Standard } from "./judge.js";
import { type Overall, workloadVerdict } from "./overall.js";
import { type ExplicitPair, type Pair, pairKernels } from "./pairing.js";
import {
  type Correctness,
  checkScore,
  type EndToEnd,
  type EndToEndChange,
  printedStep,
  type Score,
} from "./results.js";
import { type Side, timeSample } from "./side.js";

export interface Experiment {
  /** Each candidate side with the baseline of its workload. */
  matches: { baseline: Side; candidate: Side }[];
  pairs: ExplicitPair[];
  isCalled(kernel: Kernel, text: string): boolean;
  endToEnd: EndToEnd[];
  scores: Score[];
  margin: number;
  sameWork: boolean;
}

export interface Outcome {
  baseline: Side;
  candidate: Side;
  verdict: Overall;
  total: Change;
  kernels: { pair: Pair; change: Change }[];
  endToEnd: EndToEndChange[];
  correctness: Correctness[];
  blockers: Blocker[];
  unknownConditions: (keyof Conditions)[];
  sameBinary: boolean;
}

function judgeMatch(
  baseline: Side,
  candidate: Side,
  pairs: Pair[],
  experiment: Experiment,
  standard: Standard,
): Outcome {
  const blockers = findBlockers(baseline, candidate, pairs, experiment.sameWork);
  const judgeTime = (before: Kernel[], after: Kernel[]): Change =>
    judge(timeSample(baseline, before), timeSample(candidate, after), standard, { blocked: blockers.length > 0 });
  // A flaw in the captures leaves unprofiled figures standing; another GPU or another amount of work does not.
  const blocked = blockers.some(
    (blocker) =>
      blocker.id === "different-work" || (blocker.id === "conditions" && ["gpu", "cc", "sms"].includes(blocker.fact)),
  );
  const endToEnd = experiment.endToEnd.map(({ name, unit, better, values }) => {
    const [before, after] = [
      values(baseline.variant, baseline.workload),
      values(candidate.variant, candidate.workload),
    ];
    const sample = (figures: number[]): Sample => ({ values: figures, resolution: printedStep([...before, ...after]) });
    return {
      name,
      unit,
      better,
      ...judge(sample(before), sample(after), standard, { higherIsBetter: better === "higher", blocked }),
    };
  });
  const correctness = experiment.scores.map((score) =>
    checkScore(
      score,
      score.values(baseline.variant, baseline.workload),
      score.values(candidate.variant, candidate.workload),
    ),
  );
  const total = judgeTime(baseline.profile.kernels, candidate.profile.kernels);
  const kernels = pairs.map((pair) => ({ pair, change: judgeTime(pair.baseline, pair.candidate) }));
  const differs = kernels.some(({ change }) => hasMoved(change));
  return {
    baseline,
    candidate,
    verdict: workloadVerdict(total, endToEnd, correctness, standard.margin),
    total,
    kernels,
    endToEnd,
    correctness,
    blockers,
    unknownConditions: pairs.length > 0 ? unknownConditions([baseline, candidate]) : [],
    sameBinary: !differs && looksLikeOneBinary(pairs),
  };
}

/** Judges every match, with one correction over all the figures of all of them. */
export function compare(experiment: Experiment): { outcomes: Outcome[]; standard: Standard } {
  const paired = experiment.matches.map((match) => ({
    ...match,
    pairs: pairKernels(
      match.baseline.profile.kernels,
      match.candidate.profile.kernels,
      experiment.pairs,
      experiment.isCalled,
    ),
  }));
  const testsIn = (pairs: Pair[]): number => {
    const kernels = pairs.filter(({ baseline, candidate }) => baseline.length > 0 && candidate.length > 0).length;
    // A lone kernel and the total are the same figure.
    return kernels + (pairs.length === 1 ? 0 : 1) + experiment.endToEnd.length;
  };
  const standard = { margin: experiment.margin, tests: Math.max(1, sum(paired.map(({ pairs }) => testsIn(pairs)))) };
  return {
    standard,
    outcomes: paired.map(({ baseline, candidate, pairs }) =>
      judgeMatch(baseline, candidate, pairs, experiment, standard),
    ),
  };
}
