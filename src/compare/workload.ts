import type { ProfiledSeries } from "../diagnose/profile.js";
import { totalNs } from "../model/kernel.js";
import type { Conditions } from "../model/run.js";
import type { Labels } from "../profile/labels.js";
import { highest, rankBy } from "../support/collections.js";
import {
  type Blocker,
  blocks,
  findBlockers,
  looksLikeOneBinary,
  unevenPasses,
  unknownConditions,
} from "./comparability.js";
import { type Change, type Criterion, hasMoved, judge } from "./judge.js";
import { type KernelChange, kernelChange } from "./kernel-change.js";
import { type Overall, workloadVerdict } from "./overall.js";
import type { Pair } from "./pair.js";
import { type EndToEndChange, isReference, judgeEndToEnd, type Results } from "./results.js";
import { inEachRun, timeSample } from "./samples.js";
import { type Correctness, checkScore } from "./scores.js";

/** A candidate's series with the baseline's on the same workload, and their kernels paired. */
export interface Match {
  baseline: ProfiledSeries;
  candidate: ProfiledSeries;
  pairs: Pair[];
}

/** One candidate against the baseline on one workload. */
export interface WorkloadComparison {
  variant: string;
  workload: string;
  verdict: Overall;
  /** Summed kernel time. */
  total: Change;
  kernels: KernelChange[];
  endToEnd: EndToEndChange[];
  correctness: Correctness[];
  blockers: Blocker[];
  unknownConditions: (keyof Conditions)[];
  /** The mean replay passes of each side, where they are far apart. */
  passes: { baseline: number; candidate: number } | null;
  sameBinary: boolean;
}

export interface MatchOptions {
  results: Results;
  sameWork: boolean;
  labels: Labels;
  /** For totals and end-to-end figures, and for single kernels. */
  criteria: Record<"headline" | "kernel", Criterion>;
}

/** The metrics of every one of many thousand kernels would take most of the memory. */
const MOST_MAJOR = 1000;

export function judgeMatch(match: Match, { results, sameWork, labels, criteria }: MatchOptions): WorkloadComparison {
  const { baseline, candidate, pairs } = match;
  const sides = [baseline, candidate];
  const blockers = findBlockers(baseline, candidate, pairs, sameWork).filter(
    (blocker) => blocker.id !== "no-runs" || !isReference(results, blocker.variant),
  );
  const isBlocked = (figure: "kernel" | "endToEnd"): boolean => blockers.some((blocker) => blocks(blocker, figure));
  const summed = (side: ProfiledSeries): ReturnType<typeof timeSample> =>
    timeSample(inEachRun(side, side.profile.kernels));
  const total = judge(summed(baseline), summed(candidate), criteria.headline, { blocked: blockers.length > 0 });
  // A lone kernel and the total are the same figure.
  const options = {
    criterion: pairs.length === 1 ? criteria.headline : criteria.kernel,
    blocked: isBlocked("kernel"),
    sameWork,
  };
  const major = new Set(
    rankBy(pairs, (pair) => highest(totalNs(pair.baseline), totalNs(pair.candidate))).slice(0, MOST_MAJOR),
  );
  const kernels = pairs.map((pair) =>
    kernelChange(match, pair, labels.labelled(pair.label), { isMajor: major.has(pair), ...options }),
  );
  const endToEnd = results.endToEnd.map((figure) =>
    judgeEndToEnd(figure, match, criteria.headline, isBlocked("endToEnd")),
  );
  const correctness = results.scores.map((score) => checkScore(score, match));
  return {
    variant: candidate.variant,
    workload: candidate.workload,
    verdict: workloadVerdict(total, endToEnd, correctness, criteria.headline.margin),
    total,
    kernels: rankBy(kernels, ({ summedNs }) => highest(summedNs.baseline, summedNs.candidate)),
    endToEnd,
    correctness,
    blockers,
    unknownConditions: pairs.length > 0 ? unknownConditions(sides) : [],
    passes: unevenPasses(sides),
    sameBinary: !kernels.some(hasMoved) && looksLikeOneBinary(pairs),
  };
}
