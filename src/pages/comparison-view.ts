import { type Blocker, blocks } from "../compare/comparability.js";
import type { CandidateComparison, Comparison } from "../compare/compare.js";
import { type Change, hasMoved, type Spread } from "../compare/judge.js";
import type { KernelChange } from "../compare/kernel-change.js";
import { decidingFigures } from "../compare/overall.js";
import { type BySide, SIDES } from "../compare/pair.js";
import type { Place } from "../compare/ranking.js";
import type { FigureChange } from "../compare/timed-series.js";
import type { WorkloadComparison } from "../compare/workload.js";
import type { DiagnosedKernel } from "../diagnose/diagnosed-kernel.js";
import type { ProfiledSeries } from "../diagnose/profile.js";
import { type Figure, figureOf } from "../model/figure.js";
import type { Conditions } from "../model/run.js";
import { distinct, distinctBy, groupBy, present, rankBy } from "../support/collections.js";
import { type Capped, capped, mapRows } from "./capped.js";
import {
  type ClockRemark,
  clockRemarks,
  type LongLaunchRemark,
  longLaunchRemarks,
  type OutlierRemark,
  outlierRemarks,
} from "./comparison-remarks.js";
import { type Headline, headlineOf } from "./headline-view.js";
import {
  type Explanation,
  explanationOf,
  isAltered,
  shiftNs,
  type WorkloadView,
  workloadView,
} from "./kernel-changes-view.js";

type Scoped<T> = T & { variant: string; workload: string };
type Named = Scoped<Change & { name: string }>;
/** A figure with what each side states, and each of its runs. */
type EndToEndRow = Scoped<FigureChange & { sides: BySide<{ stated: Figure; runs: Figure[] } | null> }>;
type ScoreRow = Scoped<WorkloadComparison["correctness"][number]>;

interface Lead extends WorkloadComparison, Record<"added" | "removed", KernelChange[]> {
  renames: { why: KernelChange["renamed"]; kernels: KernelChange[] }[];
  /** What `--pair` would take, where one kernel went and one came. */
  pairToTry: string | null;
}

export interface ComparisonView extends Comparison {
  best: CandidateComparison | undefined;
  /** `withheld`: it has no verdict for a stated reason. The ratio is there if only the launch counts differ. */
  headlines: (Headline & { withheld: { ratio: number | null } | null })[];
  all: WorkloadComparison[];
  /** There are several candidates or workloads, so a remark must say which it is about. */
  hasScopes: boolean;
  hasCandidates: boolean;
  hasOverview: boolean;
  /** Kernel time is the subject, and other figures support it. */
  foldsFigures: boolean;
  /** One candidate on several workloads, which alone tell the overview's rows apart. */
  hasWorkloadRows: boolean;
  /** The best candidate on its best-diagnosed workload, with what has no counterpart or another name. */
  lead: Lead | null;
  /** Those with a table of kernels, the lead first. */
  detailed: WorkloadView[];
  moreDetailed: number;
  /** The largest first. */
  regressions: Scoped<{ kernel: KernelChange }>[];
  /** The first of them, unless it is the only kernel and so the verdict itself. */
  worst: Scoped<{ kernel: KernelChange; more: number }> | null;
  /** Why kernels changed: the few that the summary leads with, and the next. */
  explained: { first: Explanation[]; next: Capped<Explanation>; moreRegressions: number };
  /** `isOfTotal`: single kernels keep their verdicts. */
  blockers: Capped<Scoped<{ blocker: Blocker; isOfTotal: boolean }>>;
  unknownConditions: (keyof Conditions)[];
  /** Where the sides took very different numbers of replay passes. */
  replayed: WorkloadComparison[];
  sameBinary: string[];
  outliers: Capped<OutlierRemark>;
  clocks: ClockRemark[];
  longLaunches: LongLaunchRemark[];
  /** Totals and end-to-end figures that more runs could settle. */
  unsettled: Capped<Named & { runsAdvised: number }>;
  /** One verdict of each kind that does not rest on the spread of both sides. */
  thinVerdicts: (Named | KernelChange)[];
  equalScores: boolean;
  endToEnd: EndToEndRow[];
  correctness: ScoreRow[];
  /** What there is room for of the long lists. */
  shown: {
    overview: Capped<WorkloadComparison & { word: string }>;
    endToEnd: Capped<EndToEndRow>;
    correctness: Capped<ScoreRow>;
    failedScores: Capped<ScoreRow>;
    openScores: Capped<ScoreRow>;
    rankings: Capped<{ workload: string; places: Capped<Place> }>;
  };
}

/** How one kernel's duration and class move from workload to workload. */
export interface ScalingRow {
  variant: string;
  label: string;
  cells: { workload: string; kernel: DiagnosedKernel | null; classChanged: boolean }[];
}

/** Rows, entries or columns of each list. `--format json` has them all. */
const MOST = {
  overview: 8,
  leading: 3,
  explained: 10,
  detailed: 6,
  results: 20,
  scores: 3,
  blockers: 5,
  remarks: 3,
  rankings: 3,
  places: 10,
  scaledKernels: 8,
  scaledWorkloads: 6,
};

const hasBothSides = ({ kernels }: WorkloadComparison): boolean =>
  SIDES.every((side) => kernels.some(({ launches }) => launches[side] > 0));
const hasRegression = ({ kernels }: WorkloadComparison): boolean => kernels.some(({ regression }) => regression);
const isBad = ({ verdict }: { verdict: string }): boolean => ["incorrect", "mixed", "slower"].includes(verdict);

function leadOf(best: CandidateComparison | undefined): WorkloadComparison | undefined {
  const counters = ({ kernels }: WorkloadComparison): number =>
    Math.max(...kernels.slice(0, MOST.explained).map(({ deltas }) => deltas.length));
  return rankBy(best?.workloads.filter(hasBothSides).reverse() ?? [], counters)[0];
}

/** Regressions and the lead's gains; failing those, what changed in the lead without moving its time. */
function explain(regressions: ComparisonView["regressions"], lead?: WorkloadComparison): ComparisonView["explained"] {
  const kernels = lead && lead.verdict !== "incorrect" ? lead.kernels.filter(({ regression }) => !regression) : [];
  const moved = rankBy(kernels.filter(hasMoved), shiftNs);
  const changed = moved.length + regressions.length > 0 ? moved : kernels.filter(isAltered);
  const all = [...regressions, ...(lead ? changed.map((kernel) => ({ ...scopeOf(lead), kernel })) : [])];
  // The largest gain keeps a place among many regressions, and no kernel takes two places from another.
  const gain = all.slice(regressions.length, regressions.length + 1);
  const first = capped(all, MOST.leading, [
    ...gain,
    ...distinctBy(all, ({ variant, kernel }) => `${variant} ${kernel.id}`),
  ]).rows;
  const others = all.filter((entry) => !first.includes(entry));
  return {
    first: first.map(explanationOf),
    next: mapRows(capped(others, MOST.explained), explanationOf),
    moreRegressions: regressions.length - first.filter(({ kernel }) => kernel.regression).length,
  };
}

function scopeOf({ variant, workload }: WorkloadComparison): Scoped<unknown> {
  return { variant, workload };
}

/** A workload in which only counts moved is better or worse, not faster or slower. */
function overallWord({ verdict, total, endToEnd }: WorkloadComparison): string {
  const isCounted =
    hasMoved({ verdict }) && total.verdict !== verdict && !endToEnd.some(({ word }) => word === verdict);
  return isCounted ? (verdict === "faster" ? "better" : "worse") : verdict;
}

function withSides(change: FigureChange): Omit<EndToEndRow, "variant" | "workload"> {
  const { unit } = change;
  const run = (value: number): Figure => (unit === "ns" ? figureOf(value, unit) : { value, kind: "exact" });
  const side = (spread: Spread | null): EndToEndRow["sides"]["baseline"] =>
    spread && { stated: figureOf(spread.mean, unit), runs: spread.values.map(run) };
  return { ...change, sides: { baseline: side(change.baseline), candidate: side(change.candidate) } };
}

function leadView(lead: WorkloadComparison): Lead {
  const byVerdict = groupBy(lead.kernels, ({ verdict }) => verdict);
  const [added, removed] = [byVerdict.get("added") ?? [], byVerdict.get("removed") ?? []];
  const renames = [...groupBy(lead.kernels, ({ renamed }) => renamed)].flatMap(([why, kernels]) =>
    why ? [{ why, kernels }] : [],
  );
  const pairToTry = added.length === 1 && removed.length === 1 ? `${removed[0]?.id}=${added[0]?.id}` : null;
  return { ...lead, added, removed, renames, pairToTry };
}

function withheldIn({ workloads }: CandidateComparison): { ratio: number | null } | null {
  const [first] = workloads.filter(({ blockers }) => blockers.length > 0);
  if (!first) return null;
  const isObserved = workloads.length === 1 && first.blockers.every(({ id }) => id === "unequal-launches");
  return { ratio: isObserved ? first.total.ratio : null };
}

function shownOf(
  { rankings, baseline }: Comparison,
  all: WorkloadComparison[],
  endToEnd: EndToEndRow[],
  correctness: ScoreRow[],
): ComparisonView["shown"] {
  const withOutcome = (...outcomes: string[]): ScoreRow[] =>
    correctness.filter(({ outcome }) => outcomes.includes(outcome));
  const open = withOutcome("unchecked", "unstable");
  const ranked = capped(rankings, MOST.rankings, rankings.toReversed());
  // One row of each variant says more than every row of the best.
  const ofEach = distinctBy(all.toReversed(), ({ variant }) => variant).reverse();
  const worst = distinctBy(all.filter(isBad), ({ variant }) => variant).slice(-MOST.leading);
  return {
    overview: mapRows(capped(all, MOST.overview, [...worst, ...ofEach]), (row) => ({ ...row, word: overallWord(row) })),
    endToEnd: capped(endToEnd, MOST.results, endToEnd.filter(isBad)),
    correctness: capped(correctness, MOST.results, [...withOutcome("fail"), ...open]),
    failedScores: capped(withOutcome("fail"), MOST.scores),
    openScores: capped(open, MOST.scores),
    rankings: mapRows({ ...ranked, rows: ranked.rows.toReversed() }, ({ workload, places }) => {
      const own = places.filter(({ variant }) => variant === baseline);
      return { workload, places: capped(places, MOST.places, own) };
    }),
  };
}

export function comparisonView(report: Comparison): ComparisonView {
  const { candidates } = report;
  const all = candidates.flatMap(({ workloads }) => workloads);
  const each = <T>(of: (workload: WorkloadComparison) => T[]): Scoped<T>[] =>
    all.flatMap((entry) => of(entry).map((item) => ({ ...item, ...scopeOf(entry) })));
  const lead = leadOf(candidates[0]);
  const tabled = distinct([...present([lead]), ...all.filter(hasBothSides)]);
  const detailed = capped(tabled, MOST.detailed, [
    ...present([lead]),
    ...tabled.filter(hasRegression).slice(0, MOST.leading),
  ]);
  const regressions = rankBy(
    each(({ kernels }) => kernels.filter(({ regression }) => regression).map((kernel) => ({ kernel }))),
    ({ kernel }) => shiftNs(kernel),
  );
  const figures = each((entry) => decidingFigures(entry).map((figure) => ({ name: "kernel time", ...figure })));
  const explained = explain(regressions, lead);
  const kernels = explained.first.map(({ kernel }) => kernel);
  const [endToEnd, correctness] = [each((entry) => entry.endToEnd.map(withSides)), each((entry) => entry.correctness)];
  return {
    ...report,
    best: candidates[0],
    headlines: candidates.map((candidate) => ({ ...headlineOf(candidate), withheld: withheldIn(candidate) })),
    lead: lead ? leadView(lead) : null,
    all,
    hasScopes: all.length > 1,
    hasCandidates: candidates.length > 1,
    hasWorkloadRows: candidates.length === 1 && all.length > 1,
    foldsFigures: tabled.length > 0 && !all.some(({ isOfSteps }) => isOfSteps),
    hasOverview: all.length > 1 || endToEnd.length + correctness.length > 0,
    detailed: detailed.rows.map(workloadView),
    moreDetailed: detailed.more,
    regressions,
    worst:
      regressions[0] && (all.length > 1 || lead?.kernels[1])
        ? { ...regressions[0], more: regressions.length - 1 }
        : null,
    explained,
    blockers: capped(
      each(({ blockers }) => blockers.map((blocker) => ({ blocker, isOfTotal: !blocks(blocker, "kernel") }))),
      MOST.blockers,
    ),
    unknownConditions: distinct(all.flatMap(({ unknownConditions }) => unknownConditions)),
    replayed: all.filter(({ passes }) => passes).slice(0, MOST.remarks),
    outliers: outlierRemarks(all, report.baseline),
    longLaunches: longLaunchRemarks(all),
    clocks: clockRemarks(all, report.margin),
    sameBinary: candidates
      .filter(({ workloads }) => workloads.every(({ sameBinary }) => sameBinary))
      .map(({ variant }) => variant),
    unsettled: capped(
      figures
        .filter(({ reason }) => reason === "few-runs" || reason === "noise" || reason === "near-margin")
        .map((figure) => ({
          ...figure,
          runsAdvised: figure.runsNeeded ?? 2 * Math.max(figure.baseline?.runs ?? 0, figure.candidate?.runs ?? 0),
        })),
      MOST.remarks,
    ),
    thinVerdicts: distinctBy(
      [...figures, ...kernels].filter(({ verdict, basis }) => verdict !== "inconclusive" && basis !== "spread"),
      ({ bound }) => bound?.of,
    ),
    equalScores: correctness.some(({ difference }) => difference === 0),
    endToEnd,
    correctness,
    shown: shownOf(report, all, endToEnd, correctness),
  };
}

/** Evenly spaced, with the first and the last. */
function spreadOut<T>(items: T[], most: number): T[] {
  const places = Array.from({ length: most }, (_, at) => Math.round((at * (items.length - 1)) / (most - 1)));
  return present(distinct(places).map((at) => items[at]));
}

export function scalingRows(series: ProfiledSeries[]): ScalingRow[] {
  const columns = spreadOut(distinct(series.map(({ workload }) => workload)), MOST.scaledWorkloads);
  const shown = series.filter(({ workload }) => columns.includes(workload));
  return [...groupBy(shown, ({ variant }) => variant)].flatMap(([variant, same]) => {
    if (same.length < 2) return [];
    const all = same.toReversed().flatMap(({ profile }) => profile.kernels);
    const largest = distinctBy(all, ({ label }) => label);
    return largest.slice(0, MOST.scaledKernels).map(({ label }) => {
      const kernels = same.map(({ profile }) => profile.kernels.find((kernel) => kernel.label === label) ?? null);
      const cells = same.map(({ workload }, at) => {
        const classes = present([kernels[at - 1]?.class, kernels[at]?.class]).filter((name) => name !== "unknown");
        return { workload, kernel: kernels[at] ?? null, classChanged: distinct(classes).length > 1 };
      });
      return { variant, label, cells };
    });
  });
}
