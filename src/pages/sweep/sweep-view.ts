import type { Blocker } from "../../compare/comparability.js";
import { LEAST_RUNS } from "../../compare/interval.js";
import { ADVISED_RUNS } from "../../compare/judge.js";
import type { Bound } from "../../compare/noise-bound.js";
import type { Cliff } from "../../compare/sweep/cliffs.js";
import type { Point } from "../../compare/sweep/points.js";
import type { Sweep } from "../../compare/sweep/sweep.js";
import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import type { Cause } from "../../diagnose/find-causes.js";
import type { ProfiledSeries } from "../../diagnose/profile.js";
import { restricted, type Setting, settingText } from "../../model/setting.js";
import { groupBy, type NonEmpty, present, rankBy, sum } from "../../support/collections.js";
import { type Capped, capped } from "../capped.js";
import { changedSettings, type Moved } from "../kernel-changes-view.js";
import { type Grid, gridOf } from "./grid.js";

/** The steepest cliff with one explanation, and how many more have it. */
interface CliffView extends Cliff {
  /** The one value that the fast setting has otherwise. */
  step: Setting;
  moved: Moved[];
  alike: number;
  places: Cause["lines"];
}

/** One kernel's sweep on one workload. */
export interface SweepView extends Sweep {
  winner: Point | null;
  /** The tuned kernel at the best setting. */
  diagnosed: DiagnosedKernel | null;
  cause: Cause | null;
  tied: Point[];
  /** The best setting and those that are tied with it. */
  leaders: number;
  baselinePoint: Point | null;
  /** The fastest setting that is known to be slower, and the slowest of all. */
  runnerUp: Point | null;
  worst: Point | null;
  /** The noise bound, where too few runs are why settings tie. */
  bound: Bound | null;
  /** The runs to collect, where more of them could settle a tie. */
  advisedRuns: number | null;
  excluded: { standing: Point["standing"]; points: Point[]; blocker: Blocker | null; most: typeof MOST }[];
  uncheckedScores: string[];
  steepest: Capped<CliffView>;
  grid: Grid;
  listed: Capped<Point>;
  most: typeof MOST;
}

/** One kernel's sweep on every workload. The last workload leads. */
export interface TuningView extends SweepView {
  workloads: SweepView[];
  earlier: SweepView[];
  /** Of the settings that are best or tied on every workload, the fastest. */
  common: Point | null;
  /** The same setting is the fastest on all of them. */
  steady: boolean;
}

/** The items of each list that a page has room for. */
const MOST = { tunings: 4, workloads: 12, cliffs: 3, rows: 12, listed: 250, named: 4, inAside: 3, inCell: 2, lines: 2 };

const isTop = ({ standing }: Point): boolean => standing === "best" || standing === "tied";

function cliffViews(cliffs: Cliff[]): Capped<CliffView> {
  const groups = [...groupBy(cliffs, ({ cause, axis }) => cause?.id ?? `\n${axis}`).values()];
  const rows = groups.slice(0, MOST.cliffs).map(([cliff, ...alike]) => ({
    ...cliff,
    step: restricted(cliff.fast, [cliff.axis]),
    moved: changedSettings(cliff),
    alike: alike.length,
    places: cliff.cause?.lines.slice(0, MOST.lines) ?? [],
  }));
  return { rows, more: sum(groups.slice(MOST.cliffs).map(({ length }) => length)) };
}

function sweepView(sweep: Sweep, series: ProfiledSeries[]): SweepView {
  const { points } = sweep;
  const byStanding = groupBy(points, ({ standing }) => standing);
  const [winner = null] = byStanding.get("best") ?? [];
  const [tied = [], slower = []] = [byStanding.get("tied"), byStanding.get("slower")];
  const fewRuns = tied.find(({ change }) => change?.bound && (winner?.runs ?? 0) < LEAST_RUNS);
  const own = series.find(
    ({ variant, workload }) => variant === (winner?.variant ?? "") && workload === (winner?.workload ?? ""),
  );
  const diagnosed = own?.profile.kernels.find(({ key }) => winner?.keys.includes(key));
  return {
    ...sweep,
    most: MOST,
    winner,
    diagnosed: diagnosed && diagnosed.class !== "unknown" ? diagnosed : null,
    cause: diagnosed?.causes[0] ?? null,
    tied,
    leaders: tied.length + 1,
    baselinePoint: points.find(({ parameters }) => parameters === sweep.baseline) ?? null,
    runnerUp: slower[0] ?? null,
    worst: slower.at(-1) ?? null,
    bound: fewRuns?.change?.bound ?? null,
    advisedRuns: tied.some(({ change, runs }) => change?.verdict === "inconclusive" && runs < ADVISED_RUNS)
      ? ADVISED_RUNS
      : null,
    excluded: [...byStanding]
      .filter(([, [first]]) => first.ratio === null)
      .map(([standing, same]) => ({
        standing,
        points: same,
        most: MOST,
        blocker: same.flatMap(({ blockers }) => blockers)[0] ?? null,
      })),
    uncheckedScores: winner?.correctness.filter(({ outcome }) => outcome !== "pass").map(({ name }) => name) ?? [],
    steepest: cliffViews(sweep.cliffs),
    grid: gridOf(sweep, MOST.rows),
    listed: capped(points, MOST.listed),
  };
}

function commonBest(sweeps: NonEmpty<Sweep>): Point | null {
  const tops = sweeps.flatMap(({ points }) => points.filter(isTop));
  const everywhere = [...groupBy(tops, ({ parameters }) => settingText(parameters)).values()].filter(
    ({ length }) => length === sweeps.length,
  );
  return rankBy(everywhere, (same) => -sum(same.map(({ ratio }) => Math.log(ratio ?? 1))))[0]?.at(-1) ?? null;
}

export function tuningViews(sweeps: Sweep[], series: ProfiledSeries[]): Capped<TuningView> {
  const groups = groupBy(sweeps, ({ kernel, variant, source, axes }) =>
    JSON.stringify([source, source === "ranges" && [kernel, variant, axes.map(({ name }) => name)]]),
  );
  const { rows, more } = capped([...groups.values()], MOST.tunings);
  const views = rows.map((same) => {
    const workloads = same.slice(-MOST.workloads).map((sweep) => sweepView(sweep, series));
    const last = workloads.at(-1);
    return (
      last && {
        ...last,
        workloads,
        earlier: workloads.slice(0, -1),
        common: commonBest(same),
        steady: same.every(({ best }) => best && settingText(best) === settingText(last.best)),
      }
    );
  });
  return { rows: present(views), more };
}
