import type { ProfiledSeries } from "../diagnose/profile.js";
import { goesBy, type Labels } from "../profile/labels.js";
import { distinct, groupBy, mean, rankBy, sum } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import { criteriaFor, FALSE_VERDICTS } from "./judge.js";
import { candidateVerdict, type Overall } from "./overall.js";
import { type ExplicitPair, isPaired, SIDES } from "./pair.js";
import { pairKernels } from "./pairing.js";
import { type Ranking, rankVariants } from "./ranking.js";
import { isReference, type Results } from "./results.js";
import { pairFigures, type TimedSeries } from "./timed-series.js";
import { judgeMatch, type Match, type WorkloadComparison } from "./workload.js";

/** What is to be compared, as run.yaml or the command line gives it. */
export interface Experiment {
  baseline: string;
  pairs: ExplicitPair[];
  sameWork: boolean;
  results: Results;
}

export interface CandidateComparison {
  variant: string;
  verdict: Overall;
  workloads: WorkloadComparison[];
  /** Workloads for which it has neither captures nor results. */
  skipped: string[];
}

/** Every candidate against the baseline, on every workload. */
export interface Comparison {
  /** The verdict of the best candidate. */
  verdict: Overall;
  baseline: string;
  /** In percent. */
  margin: number;
  /** In percent, for all `tests` intervals together. */
  confidence: number;
  tests: number;
  /** Best first. */
  candidates: CandidateComparison[];
  rankings: Ranking[];
}

const BEST_FIRST: Overall[] = ["faster", "same", "inconclusive", "mixed", "slower", "incorrect"];

function matchesOf(all: ProfiledSeries[], timed: TimedSeries[], experiment: Experiment): Match[] {
  const { baseline, pairs, results } = experiment;
  const scopes = [...all, ...timed];
  const workloads = distinct(scopes.map(({ workload }) => workload));
  const captured = groupBy(
    all.filter(({ runs }) => runs.length > 0),
    ({ variant }) => variant,
  );
  const variants = distinct(scopes.map(({ variant }) => variant)).filter(
    (variant) => variant !== baseline && (captured.has(variant) || !isReference(results, variant)),
  );
  const seriesOf = new Map(all.map((series) => [`${series.variant}\n${series.workload}`, series]));
  return variants.flatMap((variant) =>
    workloads.flatMap((workload): Match[] => {
      const [before, after] = [baseline, variant].map((side) => seriesOf.get(`${side}\n${workload}`));
      const figures = pairFigures(timed, baseline, { variant, workload });
      const match = { variant, workload, figures };
      if (after && (captured.has(variant) || before?.runs.length)) {
        const sides = { baseline: timedKernels(before), candidate: timedKernels(after) };
        return [
          { ...match, ...sides, captured: { baseline: before, candidate: after }, pairs: pairKernels(sides, pairs) },
        ];
      }
      const hasResults =
        figures.some(({ candidate }) => candidate?.values.length) ||
        results.scores.some(({ of }) => of(variant, workload).length > 0);
      return hasResults
        ? [{ ...match, baseline: timedKernels(), candidate: timedKernels(), captured: {}, pairs: [] }]
        : [];
    }),
  );
}

function timedKernels(series?: ProfiledSeries): Match["baseline"] {
  return { runs: series?.runs ?? [], kernels: series?.profile.kernels ?? [] };
}

function requireKnownKernels(matches: Match[], pairs: ExplicitPair[]): void {
  for (const side of SIDES) {
    if (matches.some((match) => match[side].runs.length === 0 && match.pairs.length > 0)) continue;
    const kernels = matches.flatMap((match) => match[side].kernels);
    const unknown = pairs.flatMap((pair) => pair[side]).find((name) => !kernels.some((kernel) => goesBy(kernel, name)));
    if (unknown === undefined) continue;
    const names = kernels.map(({ shortName }) => shortName);
    throw new InputError(`pairs: the ${side} has no kernel "${unknown}".${suggest(unknown, names)}`);
  }
}

/** Judges every match, sharing one chance of a false verdict among all the figures of all of them. */
export function compare(
  all: ProfiledSeries[],
  timed: TimedSeries[],
  experiment: Experiment,
  labels: Labels,
  margin: number,
): Comparison {
  const matches = matchesOf(all, timed, experiment);
  requireKnownKernels(matches, experiment.pairs);
  const totals = matches.filter(({ pairs }) => pairs.length > 0).length;
  const headlines = Math.max(1, totals + sum(matches.map(({ figures }) => figures.length)));
  const kernels = sum(matches.map(({ pairs }) => (pairs.length === 1 ? 0 : pairs.filter(isPaired).length)));
  const criteria = criteriaFor(headlines, kernels, margin);
  const judged = matches.map((match) => ({ ...match, result: judgeMatch(match, { ...experiment, labels, criteria }) }));
  const allWorkloads = distinct([...all, ...timed].map(({ workload }) => workload));
  const results = judged.map(({ result }) => result);
  const candidates = [...groupBy(results, ({ variant }) => variant)].map(([variant, workloads]) => ({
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
    baseline: experiment.baseline,
    margin,
    confidence: 100 * (1 - FALSE_VERDICTS),
    tests: headlines + kernels,
    candidates: ranked,
    rankings: rankVariants(judged, experiment.baseline, margin),
  };
}
