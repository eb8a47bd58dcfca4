import type { ProfiledSeries } from "../../diagnose/profile.js";
import type { Setting } from "../../model/setting.js";
import { distinct, rankBy, sum } from "../../support/collections.js";
import { type Criterion, criteriaFor } from "../judge.js";
import { NO_RESULTS, type Results } from "../results.js";
import { timedLaunches } from "../samples.js";
import { type Axis, axesOf, type Edge, edgesOf } from "./axes.js";
import { type Cliff, findCliffs } from "./cliffs.js";
import { type Exclusion, exclusionOf, factsOf, type Point } from "./points.js";
import { type Upset, upsetOf } from "./program-speed.js";
import { countingOf, type Per, refereeFor } from "./referee.js";
import { scoresOf, type Vote } from "./setting-scores.js";
import type { Size } from "./size-evidence.js";
import { standingsOf } from "./standings.js";
import { type Contest, type DeclaredSettings, findContests } from "./trials.js";
import { type CountedTrial, tuningOf } from "./tuned-kernel.js";

/** What run.yaml says about a sweep. NVTX ranges need none of it. */
export interface SweepPlan extends DeclaredSettings {
  /** The kernels to judge, where they are not to be found automatically. */
  tuned: string[];
  baseline: string | null;
  /** Whether unequal numbers of launches are one job. Undefined leaves it to the data. */
  sameWork: boolean | undefined;
  results: Results;
}

export const NO_PLAN: SweepPlan = {
  settings: new Map(),
  failures: new Map(),
  tuned: [],
  sizes: undefined,
  baseline: null,
  sameWork: undefined,
  results: NO_RESULTS,
};

/** The settings that one kernel or benchmark was tried with on one workload. */
export interface Sweep {
  /** Or the benchmark, or the end-to-end figure. */
  kernel: string;
  source: Contest["source"] | "benchmark" | "figure";
  variant: string | null;
  workload: string | null;
  axes: Axis[];
  /** The parameters that change the amount of work. They are part of `workload`, unless nothing else varies. */
  sizes: Size[];
  /** Whether times are of one launch, or summed over a run. */
  per: Per;
  /** The settings launch the kernel unequally often. */
  hasUnevenLaunches: boolean;
  /** The fastest correct setting. Null if there is none, or if the times cannot be compared. */
  best: Setting | null;
  /** Where nothing shows whether one launch or the sum counts, and the two disagree: the fastest by each. */
  rivals: Record<Per, Setting> | null;
  /** Its winner is the best if its kernels tie with the fastest, and otherwise none is. */
  upset: Upset | null;
  /** How scores that differ were judged, where no build is named as right. */
  vote: Vote;
  /** The setting that run.yaml names as the baseline. */
  baseline: Setting | null;
  edges: Edge[];
  /** Other kernels whose time depends on the setting, and is added to the tuned kernel's. */
  alsoCounted: string[];
  /** The same, where `tuned` in run.yaml leaves them out. */
  alsoMoved: string[];
  cliffs: Cliff[];
  /** Fastest first, then those that take no part in the ranking. */
  points: Point[];
}

/** A harness adds warm-up launches to a range, or repeats each setting for about the same time. */
const HARNESS = { launches: 1.5, time: 1.25 };

/** Two readings of unequal launch counts that name different settings. */
function rivalsIn(trials: CountedTrial[], source: Contest["source"], criterion: Criterion): Sweep["rivals"] {
  const timeOf = (trial: CountedTrial, per: Per): number => refereeFor(per, source, criterion).timeOf(trial)?.mean ?? 0;
  const [launch, run] = (["launch", "run"] as const).map((per) => rankBy(trials, (trial) => -timeOf(trial, per))[0]);
  if (!launch || !run) return null;
  const least = source === "ranges" ? HARNESS : { launches: 1, time: 1 + criterion.margin / 100 };
  return timeOf(launch, "run") > least.time * timeOf(run, "run") &&
    timedLaunches(launch.tuned) >= least.launches * timedLaunches(run.tuned)
    ? { launch: launch.setting, run: run.setting }
    : null;
}

type Outcome = Pick<Sweep, "axes" | "best" | "edges" | "points">;

/** What follows from a sweep's points alone. */
export function outcomeOf(points: Point[]): Outcome {
  const axes = axesOf(points.map(({ parameters }) => parameters));
  const best = points.find(({ standing }) => standing === "best")?.parameters ?? null;
  return { axes, best, edges: best ? edgesOf(best, axes) : [], points };
}

/** What only a profile can tell, for a sweep that has none. */
export const UNPROFILED = {
  hasUnevenLaunches: false,
  rivals: null,
  upset: null,
  alsoCounted: [],
  alsoMoved: [],
  cliffs: [],
} satisfies Partial<Sweep>;

export const variesInSize = (setting: Setting, sizes: Size[]): boolean => sizes.some(({ name }) => name in setting);

function sweepOf(contest: Contest, plan: SweepPlan, criterion: Criterion): Sweep[] {
  const tuning = tuningOf(contest, plan.tuned, criterion);
  if (!tuning) return [];
  const { source, sizes } = contest;
  const { trials, ...kernels } = tuning;
  const [first] = contest.trials;
  const results = source === "variants" ? plan.results : NO_RESULTS;
  const { scores, vote } = scoresOf(trials, results.scores, plan.baseline);
  const excluded = (trial: CountedTrial): Exclusion | null =>
    exclusionOf(trial, scores.get(trial) ?? [], plan.sameWork);
  const eligible = trials.filter((trial) => !excluded(trial));
  const counting = countingOf(eligible, source, plan.sameWork);
  const per = counting === "run" ? "run" : "launch";
  const referee = refereeFor(per, source, criterion);
  const rivals = counting === "either" ? rivalsIn(eligible, source, criterion) : null;
  const entrants = trials.map((trial) => {
    const correctness = scores.get(trial) ?? [];
    const facts = { ...factsOf(trial, referee.timeOf(trial), results.endToEnd), correctness };
    return { trial, facts, exclusion: excluded(trial) };
  });
  const ranked = (isOpen: boolean, favourite?: Setting): Outcome =>
    outcomeOf(standingsOf(entrants, isOpen ? null : (from, to) => referee.judge(from.trial, to.trial), favourite));
  const isUnranked = rivals !== null || variesInSize(first.setting, sizes);
  const byKernels = ranked(isUnranked);
  const upset = byKernels.best && upsetOf(byKernels.best, eligible, results, criterion);
  const byProgram = upset ? ranked(false, upset.byFigure.parameters) : byKernels;
  const isMixed = upset !== null && byProgram.best !== upset.byFigure.parameters;
  const outcome = isMixed ? ranked(true) : byProgram;
  const baseline = source === "variants" ? trials.find(({ series }) => series.variant === plan.baseline) : undefined;
  return [
    {
      ...kernels,
      source,
      sizes,
      per,
      rivals,
      upset,
      vote,
      variant: (source === "ranges" && first.series.variant) || null,
      workload: first.workload || null,
      hasUnevenLaunches: distinct(eligible.map(({ tuned }) => timedLaunches(tuned))).length > 1,
      baseline: baseline?.setting ?? null,
      cliffs: isUnranked || isMixed ? [] : findCliffs(eligible, outcome.axes, referee),
      ...outcome,
    },
  ];
}

/** Any setting may come out fastest, so all the pairs of all these sweeps share one chance of a false verdict. */
export function criterionAmong(sweeps: unknown[][], margin: number): Criterion {
  return criteriaFor(sum(sweeps.map(({ length }) => (length * (length - 1)) / 2)), 0, margin).headline;
}

export function findSweeps(all: ProfiledSeries[], plan: SweepPlan, margin: number): Sweep[] {
  const contests = findContests(all, plan);
  const criterion = criterionAmong(
    contests.map(({ trials }) => trials),
    margin,
  );
  return contests.flatMap((contest) => sweepOf(contest, plan, criterion));
}
