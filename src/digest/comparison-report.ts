import type { Blocker } from "../compare/comparability.js";
import { compare, type Experiment, type Outcome } from "../compare/compare.js";
import { type Change, FALSE_VERDICTS } from "../compare/judge.js";
import { candidateVerdict, type Overall } from "../compare/overall.js";
import type { ExplicitPair } from "../compare/pairing.js";
import { type Ranking, rankVariants } from "../compare/ranking.js";
import type { Correctness, EndToEnd, EndToEndChange, Score } from "../compare/results.js";
import type { Side } from "../compare/side.js";
import type { Kernel } from "../profile/kernel.js";
import { goesBy, labelled } from "../profile/labels.js";
import type { Conditions } from "../profile/run.js";
import { distinct, groupBy, highest, mean, present, rankBy } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import type { AnalysedSet, Analysis } from "./analysis.js";
import { type KernelChange, kernelChange } from "./kernel-change.js";
import type { KernelReport } from "./kernel-report.js";

export interface ComparisonOptions {
  baseline: string;
  pairs: ExplicitPair[];
  endToEnd: EndToEnd[];
  scores: Score[];
  sameWork: boolean;
}

/** One candidate against the baseline on one workload. */
export interface WorkloadReport {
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
  sameBinary: boolean;
}

export interface CandidateReport {
  variant: string;
  verdict: Overall;
  workloads: WorkloadReport[];
  /** Workloads for which it has neither captures nor results. */
  skipped: string[];
}

export interface ComparisonReport {
  /** The verdict of the best candidate. */
  verdict: Overall;
  baseline: string;
  /** In percent. */
  margin: number;
  /** In percent, for all `tests` intervals together. */
  confidence: number;
  tests: number;
  /** Best first. */
  candidates: CandidateReport[];
  rankings: Ranking[];
}

const BEST_FIRST: Overall[] = ["faster", "same", "inconclusive", "mixed", "slower", "incorrect"];

function workloadReport(
  { baseline, candidate, kernels, ...outcome }: Outcome,
  { sets, shortNames }: Analysis,
): WorkloadReport {
  const reportsOf = (side: Outcome["baseline"], members: Kernel[]): KernelReport[] =>
    present(members.map((kernel) => sets.find((set) => set === side)?.reports.get(kernel)));
  const shortName = (members: Kernel[]): string =>
    distinct(members.map(({ name }) => shortNames.get(name) ?? name)).join(" + ");
  const named = labelled(
    kernels,
    ({ pair }) =>
      pair.explicit?.name ??
      distinct([shortName(pair.baseline), shortName(pair.candidate)])
        .filter(Boolean)
        .join(" → "),
  );
  const changes = [...named].map(([{ pair, change }, names]) =>
    kernelChange(pair, change, names, reportsOf(baseline, pair.baseline), reportsOf(candidate, pair.candidate)),
  );
  return {
    variant: candidate.variant,
    workload: candidate.workload,
    ...outcome,
    kernels: rankBy(changes, (change) => highest(change.baseline?.mean, change.candidate?.mean)),
  };
}

function matchesOf(sets: AnalysedSet[], baselineName: string): { baseline: AnalysedSet; candidate: AnalysedSet }[] {
  return sets
    .filter(({ variant }) => variant !== baselineName)
    .map((candidate) => {
      const baseline = sets.find(
        ({ variant, workload }) => variant === baselineName && workload === candidate.workload,
      );
      if (!baseline)
        throw new InputError(
          `${candidate.variant} has captures for ${candidate.workload}, but ${baselineName} has none to compare them with`,
        );
      return { baseline, candidate };
    });
}

/** Where a candidate has results but no captures, the results are still judged. */
function uncapturedMatches(
  sets: AnalysedSet[],
  { baseline, endToEnd, scores }: ComparisonOptions,
): Experiment["matches"] {
  const side = (variant: string, workload: string): Side => ({
    variant,
    workload,
    runs: [],
    declared: {},
    profile: { kernels: [], ranges: [], runs: 0, notices: [] },
  });
  const candidates = distinct(sets.map(({ variant }) => variant)).filter((variant) => variant !== baseline);
  return candidates.flatMap((variant) =>
    distinct(sets.map(({ workload }) => workload))
      .filter((workload) => !sets.some((set) => set.variant === variant && set.workload === workload))
      .filter((workload) => [...endToEnd, ...scores].some(({ values }) => values(variant, workload).length > 0))
      .map((workload) => ({ baseline: side(baseline, workload), candidate: side(variant, workload) })),
  );
}

export function comparisonReport(analysis: Analysis, options: ComparisonOptions): ComparisonReport {
  const { sets, shortNames } = analysis;
  const { margin } = analysis.thresholds;
  const isCalled = (kernel: Kernel, text: string): boolean => goesBy(kernel, shortNames.get(kernel.name) ?? "", text);
  const matches = [...matchesOf(sets, options.baseline), ...uncapturedMatches(sets, options)];
  const allWorkloads = distinct(sets.map(({ workload }) => workload));
  for (const side of ["baseline", "candidate"] as const) {
    const kernels = matches.flatMap((match) => match[side].profile.kernels);
    const unknown = options.pairs
      .flatMap((pair) => pair[side])
      .find((name) => !kernels.some((kernel) => isCalled(kernel, name)));
    if (unknown !== undefined)
      throw new InputError(
        `pairs: the ${side} has no kernel "${unknown}".${suggest(
          unknown,
          kernels.map(({ name }) => shortNames.get(name) ?? name),
        )}`,
      );
  }
  const { outcomes, standard } = compare({ ...options, matches, isCalled, margin });
  const reports = outcomes.map((outcome) => workloadReport(outcome, analysis));
  const candidates = [...groupBy(reports, ({ variant }) => variant)].map(([variant, workloads]) => ({
    variant,
    verdict: candidateVerdict(workloads, margin),
    workloads,
    skipped: allWorkloads.filter((name) => !workloads.some(({ workload }) => workload === name)),
  }));
  const bySpeed = rankBy(
    candidates,
    ({ workloads }) => -mean(workloads.map(({ total }) => Math.log(total.ratio ?? 1))),
  );
  const ranked = rankBy(bySpeed, ({ verdict }) => -BEST_FIRST.indexOf(verdict));
  return {
    verdict: ranked[0]?.verdict ?? "inconclusive",
    baseline: options.baseline,
    margin,
    confidence: 100 * (1 - FALSE_VERDICTS),
    tests: standard.tests,
    candidates: ranked,
    rankings: rankVariants(outcomes, standard),
  };
}
