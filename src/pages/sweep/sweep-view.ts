import type { Blocker } from "../../compare/comparability.js";
import { LEAST_RUNS } from "../../compare/interval.js";
import { ADVISED_RUNS } from "../../compare/judge.js";
import type { Bound } from "../../compare/noise-bound.js";
import { type Cliff, causeOfStep } from "../../compare/sweep/cliffs.js";
import { type Point, pointRates } from "../../compare/sweep/points.js";
import type { Size } from "../../compare/sweep/size-evidence.js";
import { type Sweep, variesInSize } from "../../compare/sweep/sweep.js";
import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import type { Cause } from "../../diagnose/find-causes.js";
import type { ProfiledSeries } from "../../diagnose/profile.js";
import type { Figure } from "../../model/figure.js";
import { restricted, type Setting, settingText } from "../../model/setting.js";
import type { Analysis } from "../../study/analysis.js";
import { distinct, groupBy, type NonEmpty, present, rankBy, sum } from "../../support/collections.js";
import { type Capped, capped, mapRows } from "../capped.js";
import { changedSettings, type Moved } from "../kernel-changes-view.js";
import { type Grid, gridOf, quantityOf } from "./grid.js";

/** The steepest cliff with one explanation, and how many more have it. */
interface CliffView extends Cliff {
  /** The one value that the fast setting has otherwise. */
  step: Setting;
  moved: Moved[];
  alike: number;
  places: Cause["lines"];
}

/** The settings that take no part in the ranking for one reason. */
interface Unranked {
  standing: Point["standing"];
  points: Point[];
  isPlural: boolean;
  blocker: Blocker | null;
  /** The first reason that was recorded. */
  failure: string | null;
  /** The kernels that the first of them does not launch. */
  lacks: string[];
  vote: Sweep["vote"];
  isOfFigure: boolean;
  most: typeof MOST;
}

/** A setting with its rates as people quote them. */
export interface PointView extends Point {
  operationRate: Figure;
  byteRate: Figure;
}

/** One kernel's sweep on one workload. */
interface SweepView extends Sweep {
  winner: PointView | null;
  /** The rates of the best setting that are known. */
  bestRates: Figure[];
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
  /** What makes the slowest setting slow, or else what limits it. */
  worstCause: Cause | null;
  worstKernel: DiagnosedKernel | null;
  /** Settings with a cold launch or a run that lies apart. */
  disturbed: Point[];
  /** The sizes that run.yaml does not declare. */
  foundSizes: Size[];
  /** Only sizes vary, so the settings are not ranked. */
  isOfSizes: boolean;
  /** An end-to-end figure ranks the settings, and heads their column as `quantity`. */
  isOfFigure: boolean;
  quantity: string;
  order: "best" | "fastest";
  /** The noise bound, where too few runs are why settings tie. */
  bound: Bound | null;
  /** The runs to collect, where more of them could settle a tie. */
  advisedRuns: number | null;
  excluded: Unranked[];
  uncheckedScores: string[];
  steepest: Capped<CliffView>;
  grid: Grid;
  listed: Capped<PointView>;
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
  /** Two of them have different best settings, and none serves them all. */
  changesBest: boolean;
  /** The heat map is of this one. */
  isCharted: boolean;
}

/** The items of each list that a page has room for. */
const MOST = { tunings: 4, workloads: 12, cliffs: 3, rows: 12, listed: 250, named: 4, inAside: 3, inCell: 2, lines: 2 };

const isProfiled = ({ source }: Sweep): boolean => source === "variants" || source === "ranges";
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

const pointView = (point: Point): PointView => ({ ...point, ...pointRates(point) });

/** The tuned kernel under this setting, if its counters say anything. */
function diagnosedAt(point: Point | null, series: ProfiledSeries[]): DiagnosedKernel | null {
  const own = series.find(
    ({ variant, workload }) => variant === (point?.variant ?? "") && workload === (point?.workload ?? ""),
  );
  const kernel = own?.profile.kernels.find(({ key }) => key === point?.keys[0]);
  return kernel && kernel.class !== "unknown" ? kernel : null;
}

function sweepView(sweep: Sweep, series: ProfiledSeries[]): SweepView {
  const { points } = sweep;
  const byStanding = groupBy(points, ({ standing }) => standing);
  const [winner = null] = byStanding.get("best")?.map(pointView) ?? [];
  const [tied = [], slower = []] = [byStanding.get("tied"), byStanding.get("slower")];
  const fewRuns = tied.find(({ change }) => change?.bound && (winner?.runs ?? 0) < LEAST_RUNS);
  const worst = slower.at(-1) ?? null;
  const [diagnosed, worstKernel] = [diagnosedAt(winner, series), diagnosedAt(worst, series)];
  const isOfSizes = variesInSize(points[0]?.parameters ?? {}, sweep.sizes);
  const isOfFigure = sweep.source === "figure";
  const isOpen = isOfSizes || sweep.rivals !== null || (sweep.upset !== null && !winner);
  return {
    ...sweep,
    most: MOST,
    winner,
    bestRates: present([winner?.operationRate, winner?.byteRate]).filter(({ value }) => value),
    diagnosed,
    cause: diagnosed?.causes[0] ?? null,
    tied,
    leaders: tied.length + 1,
    baselinePoint: points.find(({ parameters }) => parameters === sweep.baseline) ?? null,
    runnerUp: slower[0] ?? null,
    worst,
    worstKernel,
    worstCause: causeOfStep(diagnosed?.causes ?? [], worstKernel?.causes ?? [], worst?.ratio ?? 1),
    disturbed: points.filter(({ coldNs, outliers }) => coldNs !== null || outliers.length > 0),
    foundSizes: sweep.sizes.filter(({ evidence }) => isOfSizes || evidence !== "declared"),
    isOfSizes,
    isOfFigure,
    order: isOfFigure ? "best" : "fastest",
    quantity: quantityOf(sweep),
    bound: fewRuns?.change?.bound ?? null,
    advisedRuns:
      !sweep.upset && tied.some(({ change, runs }) => change?.verdict === "inconclusive" && runs < ADVISED_RUNS)
        ? ADVISED_RUNS
        : null,
    excluded: [...byStanding]
      .filter(([standing, [first]]) => first.ratio === null && !(isOpen && standing === "not-comparable"))
      .map(([standing, same]) => ({
        standing,
        points: same,
        isPlural: same.length > 1,
        failure: same.find(({ failure }) => failure)?.failure?.replace(/\.$/, "") ?? null,
        lacks: same[0].lacks,
        vote: sweep.vote,
        isOfFigure,
        most: MOST,
        blocker: same.flatMap(({ blockers }) => blockers)[0] ?? null,
      })),
    uncheckedScores: winner?.correctness.filter(({ outcome }) => outcome !== "pass").map(({ name }) => name) ?? [],
    steepest: cliffViews(sweep.cliffs),
    grid: gridOf(sweep, MOST.rows),
    listed: mapRows(capped(points, MOST.listed), pointView),
  };
}

function commonBest(sweeps: NonEmpty<Sweep>): Point | null {
  const tops = sweeps.flatMap(({ points }) => points.filter(isTop));
  const everywhere = [...groupBy(tops, ({ parameters }) => settingText(parameters)).values()].filter(
    ({ length }) => length === sweeps.length,
  );
  return rankBy(everywhere, (same) => -sum(same.map(({ ratio }) => Math.abs(Math.log(ratio ?? 1)))))[0]?.at(-1) ?? null;
}

function tuningViews(sweeps: Sweep[], series: ProfiledSeries[], hasChart: boolean): Capped<TuningView> {
  const groups = groupBy(sweeps, ({ kernel, variant, source, axes }) =>
    JSON.stringify([source, source !== "variants" && [kernel, variant, axes.map(({ name }) => name)]]),
  );
  const { rows, more } = capped([...groups.values()], MOST.tunings);
  const views = rows.map((same, at) => {
    const workloads = same.slice(-MOST.workloads).map((sweep) => sweepView(sweep, series));
    const [last, common] = [workloads.at(-1), commonBest(same)];
    return (
      last && {
        ...last,
        workloads,
        isCharted: hasChart && at === 0,
        earlier: workloads.slice(0, -1),
        common,
        changesBest: !common && distinct(present(same.map(({ best }) => best)).map(settingText)).length > 1,
        steady: same.every(({ best }) => best && settingText(best) === settingText(last.best)),
      }
    );
  });
  return { rows: present(views), more };
}

/** The sweep of a benchmark or a figure has no kernel to diagnose, so a page gives it less room. */
export function sweepViews({ sweeps, series }: Analysis): Record<"sweeps" | "benchmarkSweeps", Capped<TuningView>> {
  const ofKernels = sweeps.filter(isProfiled);
  const ofBenchmarks = sweeps.filter((sweep) => !isProfiled(sweep));
  return {
    sweeps: tuningViews(ofKernels, series, true),
    benchmarkSweeps: tuningViews(
      rankBy(ofBenchmarks, ({ best }) => Number(best !== null)),
      series,
      ofKernels.length === 0,
    ),
  };
}
