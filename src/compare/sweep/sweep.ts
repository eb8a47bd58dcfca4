import type { ProfiledSeries } from "../../diagnose/profile.js";
import type { Setting } from "../../model/setting.js";
import { rankBy, sum } from "../../support/collections.js";
import { type Criterion, criteriaFor } from "../judge.js";
import { NO_RESULTS, type Results } from "../results.js";
import { type Axis, axesOf, type Edge, edgesOf } from "./axes.js";
import { type Cliff, findCliffs } from "./cliffs.js";
import { exclusionOf, factsOf, type Point } from "./points.js";
import { type Judged, type Referee, refereeFor } from "./referee.js";
import { scoresOf } from "./setting-scores.js";
import { type Contest, findContests, type Trial } from "./trials.js";
import { tunedKernels } from "./tuned-kernel.js";

/** What run.yaml says about a sweep. NVTX ranges need none of it. */
export interface SweepPlan {
  /** By variant. */
  settings: Map<string, Setting>;
  /** The kernels to judge, where they are not to be found automatically. */
  tuned: string[];
  /** The parameters that size the problem, where they are not to be told by their names. */
  sizes: string[] | undefined;
  baseline: string | null;
  sameWork: boolean;
  results: Results;
}

const MOST_LEADERS = 10;

export const NO_PLAN: SweepPlan = {
  settings: new Map(),
  tuned: [],
  sizes: undefined,
  baseline: null,
  sameWork: false,
  results: NO_RESULTS,
};

/** The settings that one kernel was tried with on one workload. */
export interface Sweep {
  kernel: string;
  source: Contest["source"];
  variant: string | null;
  workload: string | null;
  axes: Axis[];
  /** Whether times are of one launch, or summed over a run. */
  per: "run" | "launch";
  /** The fastest correct setting. Null if there is none, or if the times cannot be compared. */
  best: Setting | null;
  /** The setting that run.yaml names as the baseline. */
  baseline: Setting | null;
  edges: Edge[];
  /** Other kernels whose time depends on the setting, and is not counted. */
  alsoMoved: string[];
  cliffs: Cliff[];
  /** Fastest first, then those that take no part in the ranking. */
  points: Point[];
}

/** The best is the fastest that can be compared with at least half of the others, so one odd capture spoils only itself. */
function standingsOf(ranked: Trial[], referee: Referee): { best: Trial | undefined; changes: Map<Trial, Judged> } {
  const against = (leader: Trial): Map<Trial, Judged> =>
    new Map(ranked.filter((trial) => trial !== leader).map((trial) => [trial, referee.judge(leader, trial)]));
  for (const best of ranked.slice(0, MOST_LEADERS)) {
    const changes = against(best);
    const compared = [...changes.values()].filter(({ reason }) => reason !== "not-comparable");
    if (2 * compared.length >= changes.size) return { best, changes };
  }
  return { best: undefined, changes: ranked[0] ? against(ranked[0]) : new Map() };
}

function sweepOf({ source, variant, workload, trials: all }: Contest, plan: SweepPlan, criterion: Criterion): Sweep[] {
  const [tuned, ...others] = tunedKernels(all, plan.tuned, criterion);
  if (!tuned) return [];
  const { trials } = tuned;
  const results = source === "variants" ? plan.results : NO_RESULTS;
  const scores = scoresOf(trials, results.scores, plan.baseline);
  const eligible = trials.filter((trial) => !exclusionOf(trial, scores.get(trial) ?? []));
  const referee = refereeFor(eligible, source, criterion, plan.sameWork);
  const times = new Map(trials.map((trial) => [trial, referee.timeOf(trial)]));
  const ranked = rankBy(eligible, (trial) => -(times.get(trial)?.mean ?? 0));
  const { best, changes } = standingsOf(ranked, referee);
  const bestNs = best && times.get(best)?.mean;

  const inOrder = new Set([...(best ? [best] : []), ...ranked, ...trials]);
  const points = [...inOrder].map((trial): Point => {
    const correctness = scores.get(trial) ?? [];
    const facts = factsOf(trial, times.get(trial) ?? null, results.endToEnd);
    const { blockers = [], ...change } = changes.get(trial) ?? {};
    const judged = "verdict" in change ? change : null;
    const isRanked = trial === best || (best && judged && judged.reason !== "not-comparable");
    const rank = trial === best ? "best" : judged?.verdict === "slower" ? "slower" : "tied";
    return {
      ...facts,
      standing: exclusionOf(trial, correctness) ?? (isRanked ? rank : "not-comparable"),
      ratio: isRanked && bestNs && facts.timeNs ? facts.timeNs / bestNs : null,
      change: judged,
      blockers,
      correctness,
    };
  });
  const axes = axesOf(trials.map(({ setting }) => setting));
  return [
    {
      kernel: tuned.name,
      source,
      variant: variant || null,
      workload: workload || null,
      axes,
      per: referee.per,
      best: best?.setting ?? null,
      baseline:
        (source === "variants" && trials.find(({ series }) => series.variant === plan.baseline)?.setting) || null,
      edges: best ? edgesOf(best.setting, axes) : [],
      alsoMoved: others.map(({ name }) => name),
      cliffs: findCliffs(eligible, axes, referee),
      points,
    },
  ];
}

/** Every sweep of a study. Any setting may come out fastest, so all their pairs share one chance of a false verdict. */
export function findSweeps(all: ProfiledSeries[], plan: SweepPlan, margin: number): Sweep[] {
  const contests = findContests(all, plan.settings, plan.sizes);
  const pairs = sum(contests.map(({ trials: { length } }) => (length * (length - 1)) / 2));
  return contests.flatMap((contest) => sweepOf(contest, plan, criteriaFor(pairs, 0, margin).headline));
}
