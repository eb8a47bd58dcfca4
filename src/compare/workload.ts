import type { DiagnosedKernel } from "../diagnose/diagnosed-kernel.js";
import type { ProfiledSeries } from "../diagnose/profile.js";
import { totalNs } from "../model/kernel.js";
import { type Conditions, isTrace } from "../model/run.js";
import type { Labels } from "../profile/labels.js";
import { distinctBy, highest, present, rankBy } from "../support/collections.js";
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
import type { BySide, Pair } from "./pair.js";
import { isReference, type Results } from "./results.js";
import { totalSample } from "./samples.js";
import { type Correctness, checkScore } from "./scores.js";
import type { TimedKernels } from "./timed-kernel.js";
import { type FigureChange, type FigurePair, figureBlockers, judgeFigure, type Scope } from "./timed-series.js";

/** What a candidate and the baseline measured on one workload, with their kernels and figures paired. */
export interface Match extends Scope, BySide<TimedKernels<DiagnosedKernel>> {
  /** The captures that the kernels come from. */
  captured: Partial<BySide<ProfiledSeries | undefined>>;
  pairs: Pair<DiagnosedKernel>[];
  figures: FigurePair[];
}

/** One candidate against the baseline on one workload. */
export interface WorkloadComparison {
  variant: string;
  workload: string;
  verdict: Overall;
  /** Both sides have a step time. A step holds its kernels, and may get shorter by giving them more to do, so their total decides nothing. */
  isOfSteps: boolean;
  /** Summed kernel time. */
  total: Change;
  kernels: KernelChange[];
  /** End-to-end figures, benchmarks and steps. */
  endToEnd: FigureChange[];
  correctness: Correctness[];
  blockers: Blocker[];
  unknownConditions: (keyof Conditions)[];
  /** The mean replay passes of each side, where they are far apart. */
  passes: { baseline: number; candidate: number } | null;
  sameBinary: boolean;
}

export interface MatchOptions {
  baseline: string;
  results: Results;
  sameWork: boolean;
  labels: Labels;
  /** For totals and end-to-end figures, and for single kernels. */
  criteria: Record<"headline" | "kernel", Criterion>;
}

/** The metrics of every one of many thousand kernels would take most of the memory. */
const MOST_MAJOR = 1000;

export function judgeMatch(match: Match, options: MatchOptions): WorkloadComparison {
  const { results, sameWork, labels, criteria } = options;
  const { variant, workload, baseline, candidate, captured, pairs } = match;
  const sides = present([captured.baseline, captured.candidate]);
  const found: Blocker[] = !captured.candidate
    ? []
    : captured.baseline
      ? findBlockers(captured.baseline, captured.candidate, pairs, sameWork)
      : [{ id: "no-runs", variant: options.baseline }];
  const blockers = found.filter((blocker) => blocker.id !== "no-runs" || !isReference(results, blocker.variant));
  const isOfSteps = match.figures.some((figure) => figure.kind === "step" && figure.baseline && figure.candidate);
  const stated = isOfSteps ? blockers.filter((blocker) => blocks(blocker, "step")) : blockers;
  const isBlocked = (figure: Parameters<typeof blocks>[1]): boolean =>
    blockers.some((blocker) => blocks(blocker, figure));
  const total = judge(totalSample(baseline), totalSample(candidate), criteria.headline, {
    blocked: blockers.length > 0,
  });
  // A lone kernel and the total are the same figure.
  const forKernels = {
    criterion: pairs.length === 1 ? criteria.headline : criteria.kernel,
    blocked: isBlocked("kernel"),
    sameWork,
  };
  const major = new Set(
    rankBy(pairs, (pair) => highest(totalNs(pair.baseline), totalNs(pair.candidate))).slice(0, MOST_MAJOR),
  );
  const kernels = pairs.map((pair) =>
    kernelChange(match, pair, labels.labelled(pair.label), { isMajor: major.has(pair), ...forKernels }),
  );
  const endToEnd = match.figures.map((figure) =>
    judgeFigure(figure, criteria.headline, isBlocked(isOfSteps && figure.kind === "step" ? "step" : "endToEnd")),
  );
  const scopes = { baseline: { variant: options.baseline, workload }, candidate: match };
  const correctness = results.scores.map((score) => checkScore(score, scopes));
  const hasNewFailure = match.figures.some((figure) => figure.candidate?.hasFailed && !figure.baseline?.hasFailed);
  return {
    variant,
    workload,
    verdict: workloadVerdict(isOfSteps ? null : total, endToEnd, correctness, criteria.headline.margin, hasNewFailure),
    isOfSteps,
    total,
    kernels: rankBy(kernels, ({ summedNs }) => highest(summedNs.baseline, summedNs.candidate)),
    endToEnd,
    correctness,
    blockers: distinctBy([...stated, ...match.figures.flatMap(figureBlockers)], (blocker) => JSON.stringify(blocker)),
    unknownConditions: pairs.length > 0 && !isOfSteps ? unknownConditions(sides) : [],
    passes: unevenPasses(sides),
    sameBinary:
      // A trace is also of the host's code, which no kernel shows.
      !sides.some(({ runs }) => runs.some(isTrace)) &&
      !isOfSteps &&
      ![...kernels, ...endToEnd].some((change) => hasMoved(change) || change.reason === "clock") &&
      looksLikeOneBinary(pairs),
  };
}
