import type { Summary } from "../../compare/interval.js";
import { hasMoved, judge } from "../../compare/judge.js";
import { criterionAmong } from "../../compare/sweep/sweep.js";
import type { FigureChange, Scope } from "../../compare/timed-series.js";
import type { BenchmarkTool, Problem } from "../../model/benchmark.js";
import { type Figure, figureOf } from "../../model/figure.js";
import type { Analysis } from "../../study/analysis.js";
import type { Speed } from "../../study/speeds.js";
import { distinct, distinctBy, groupBy, type NonEmpty, present, rankBy } from "../../support/collections.js";
import { type Capped, capped, mapRows } from "../capped.js";
import { figureText } from "../markdown/format.js";

/** What a row or a column is of. The parts that do not tell it from the others are empty. */
export interface SpeedLabel extends Scope {
  figure: string;
  isCode: boolean;
}

/** One figure of one variant on one workload. */
export interface SpeedRow {
  label: SpeedLabel;
  stated: Figure | null;
  problem: Problem | null;
  runs: number;
  /** Of the runs that count or, where there is only one, of its samples. */
  range: Figure[];
  outliers: Figure[];
  samples: Pick<Summary, "statistic" | "count"> | null;
  byteRate: Figure;
  itemRate: Figure;
  counters: { name: string; value: Figure }[];
  /** The command, where the figure is not named after it. */
  command: string | null;
}

/** Variants down and figures across, or the reverse where that is narrower. */
export interface SpeedGrid {
  isByVariant: boolean;
  lines: Capped<{ label: SpeedLabel; cells: GridCell[] }>;
}

interface GridCell {
  label: SpeedLabel;
  speed: SpeedRow | null;
  /** Against the baseline, where it is a benchmark that moved. */
  change: FigureChange | null;
}

type ScopedChange = FigureChange & Scope;

/** How many of one candidate's benchmarks got each verdict. */
export interface Tally {
  variant: string;
  benchmarks: number;
  verdicts: { verdict: string; count: number }[];
}

/** One command against the fastest of its file. */
export interface CommandRank {
  name: string;
  /** The fastest command's time over this one's. */
  speedup: number | null;
  isSlower: boolean;
}

export interface SpeedsView {
  hasBenchmarks: boolean;
  /** Null for one build, whose `leading` rows stand in its place. */
  grid: SpeedGrid | null;
  leading: Capped<SpeedRow>;
  /** The figures that stand for the page in one line. */
  headline: Capped<SpeedRow>;
  /** Null where other tables have them all. */
  listed: Capped<SpeedRow> | null;
  /** Those of the chart, by figure and workload where variants are compared, and otherwise by unit. */
  charted: NonEmpty<Speed>[];
  /** The names of the figures that are better when higher, and when lower. */
  directions: { better: string; names: string[] }[];
  /** A comparison has remarks of its own on these. */
  disturbed: Capped<SpeedRow>;
  failed: Capped<SpeedRow>;
  /** Benchmarks that only a candidate has. */
  added: Capped<SpeedRow>;
  /** Benchmarks that the baseline has and a candidate does not. */
  lost: Capped<SpeedLabel>;
  tallies: Capped<Tally>;
  commands: { fastest: string; others: Capped<CommandRank> } | null;
  /** Each time is of one process, so nothing shows how it varies from run to run. */
  hasSingleRuns: boolean;
  sources: { tool: BenchmarkTool; variant: string; workload: string; files: Capped<string> }[];
}

const MOST = {
  leading: 12,
  columns: 4,
  variants: 8,
  listed: 500,
  remarks: 3,
  counters: 4,
  headline: 2,
  bars: 16,
  files: 3,
  sources: 8,
};

const figureKey = ({ name, workload }: Speed | ScopedChange): string => `${name}\n${workload}`;
const cellKey = (figure: Speed | ScopedChange, { variant }: Scope = figure): string =>
  `${figureKey(figure)}\n${variant}`;

function labelOf({ name, variant, workload, kind }: Speed | ScopedChange, parts: (keyof SpeedLabel)[]): SpeedLabel {
  const part = (key: keyof SpeedLabel, text: string): string => (parts.includes(key) ? text : "");
  return {
    figure: part("figure", name),
    variant: part("variant", variant),
    workload: part("workload", workload),
    isCode: kind === "benchmark",
  };
}

function withPrefix(value: number | null, unit: string): Figure {
  const step = Math.max(0, Math.min(4, Math.floor(Math.log10(Math.abs(value ?? 1)) / 3)));
  return { value: value && value / 1000 ** step, kind: "ratio", unit: `${["", "k", "M", "G", "T"][step]}${unit}` };
}

function rowOf(speed: Speed): SpeedRow {
  const { spread, unit, benchmark, summary } = speed;
  const samples = benchmark?.samples ?? summary ?? null;
  const given = present([benchmark?.samples?.minNs ?? summary?.min, benchmark?.samples?.maxNs ?? summary?.max]);
  const usual = spread?.values.filter((value) => !spread.outliers.includes(value)) ?? [];
  const ends = usual.length > 1 ? [Math.min(...usual), Math.max(...usual)] : given;
  const range = ends.map((value) => figureOf(value, unit));
  return {
    label: labelOf(speed, ["figure", "variant", "workload"]),
    stated: spread && figureOf(spread.mean, unit),
    problem: benchmark?.problem ?? null,
    runs: spread?.runs ?? 0,
    range: distinct(range.map(figureText)).length > 1 ? range : [],
    outliers: spread?.outliers.map((value) => figureOf(value, unit)) ?? [],
    samples: samples?.count === 1 ? null : samples,
    byteRate: { value: benchmark?.bytesPerSecond ?? null, kind: "byteRate" },
    itemRate: withPrefix(benchmark?.itemsPerSecond ?? null, "/s"),
    counters: Object.entries(benchmark?.counters ?? {})
      .slice(0, MOST.counters)
      .map(([name, value]) => ({ name, value: withPrefix(value, "") })),
    command: benchmark?.tool === "hyperfine" && benchmark.name !== speed.name ? benchmark.name : null,
  };
}

function gridOf(speeds: Speed[], shown: Speed[], figures: number, changes: ScopedChange[]): SpeedGrid {
  const isByVariant = figures <= MOST.columns && speeds.every(({ kind }) => kind === "end-to-end");
  const byScope = new Map(speeds.map((speed) => [cellKey(speed), speed]));
  const moved = new Map(
    changes.filter((one) => hasMoved(one) && one.kind === "benchmark").map((one) => [cellKey(one), one]),
  );
  const cell = (figure: Speed, variant: Speed): Omit<GridCell, "label"> => ({
    speed: present([byScope.get(cellKey(figure, variant))]).map(rowOf)[0] ?? null,
    change: moved.get(cellKey(figure, variant)) ?? null,
  });
  const variants = distinctBy(speeds, ({ variant }) => variant);
  const asFigure = (speed: Speed): SpeedLabel => labelOf(speed, ["figure", "workload"]);
  const asVariant = (speed: Speed): SpeedLabel => labelOf(speed, ["variant"]);
  const lines = isByVariant
    ? mapRows(capped(variants, MOST.leading), (variant) => ({
        label: asVariant(variant),
        cells: shown.map((figure) => ({ label: asFigure(figure), ...cell(figure, variant) })),
      }))
    : mapRows({ rows: shown, more: figures - shown.length }, (figure) => ({
        label: asFigure(figure),
        cells: variants
          .slice(0, MOST.variants)
          .map((variant) => ({ label: asVariant(variant), ...cell(figure, variant) })),
      }));
  return { isByVariant, lines };
}

/** The verdict names one benchmark, so a suite needs its count. */
function talliesOf(changes: ScopedChange[]): Tally[] {
  const judged = changes.filter(({ kind, ratio }) => kind === "benchmark" && ratio !== null);
  return [...groupBy(judged, ({ variant }) => variant)]
    .filter(([, own]) => own.length > 1)
    .map(([variant, own]) => ({
      variant,
      benchmarks: own.length,
      verdicts: ["slower", "faster", "same", "inconclusive"]
        .map((verdict) => ({ verdict, count: own.filter((one) => one.verdict === verdict).length }))
        .filter(({ count }) => count > 0),
    }));
}

/** hyperfine's commands are alternatives, where other tools' benchmarks are not. A scan of several axes is left to its sweep. */
function commandRanks(speeds: Speed[], margin: number): SpeedsView["commands"] {
  const timed = speeds.filter(
    ({ benchmark, spread }) => benchmark?.tool === "hyperfine" && !Object.keys(benchmark.setting ?? {})[1] && spread,
  );
  const [fastest, ...others] = rankBy(timed, ({ spread }) => -(spread?.mean ?? 0));
  if (!fastest || others.length === 0 || others.some(({ workload }) => workload !== fastest.workload)) return null;
  const criterion = criterionAmong([timed], margin);
  const rankOf = (other: Speed): CommandRank => {
    const { ratio, verdict } = judge(fastest, other, criterion);
    return { name: other.name, speedup: ratio && 1 / ratio, isSlower: verdict === "slower" };
  };
  return { fastest: fastest.name, others: mapRows(capped(others, MOST.remarks), rankOf) };
}

/** One speed of each figure that there is room for: those that moved, then one of each benchmark, at its best. */
function leadingFigures(figures: Speed[], changes: ScopedChange[], { sweeps }: Analysis): Speed[] {
  const byKey = new Map(figures.map((speed) => [figureKey(speed), speed]));
  const moved = rankBy(
    changes.filter(hasMoved),
    ({ verdict, ratio }) => Math.abs(Math.log(ratio ?? 1)) + (verdict === "slower" ? 100 : 0),
  );
  const timed = figures.filter(({ spread }) => spread);
  const bestTimes = new Set(sweeps.map(({ best, points }) => best && points[0]?.timeNs));
  const isBest = ({ spread }: Speed): boolean => bestTimes.has(spread?.mean ?? 0);
  const ofEach = distinctBy(
    rankBy(timed, (speed) => Number(isBest(speed))),
    ({ name, benchmark }) => benchmark?.name.replace(/[/[].*/, "") ?? name,
  );
  const first = present(moved.map((change) => byKey.get(figureKey(change))));
  return capped(figures, MOST.leading, distinct([...first, ...ofEach, ...timed])).rows;
}

/** Null where there is none, or where a sweep's own table has them. */
export function speedsView(analysis: Analysis): SpeedsView | null {
  const { speeds, comparison, series, thresholds } = analysis;
  const isOfSettings =
    analysis.sweeps.some(({ source }) => source === "variants") && speeds.every(({ benchmark }) => !benchmark);
  if (speeds.length === 0 || isOfSettings) return null;
  const figures = distinctBy(speeds, figureKey);
  const changes = (comparison?.candidates ?? []).flatMap(({ workloads }) =>
    workloads.flatMap(({ variant, workload, endToEnd }) =>
      endToEnd.map((change) => ({ ...change, variant, workload })),
    ),
  );
  const listed = new Set(speeds.map((speed) => cellKey(speed)));
  const lost = changes.filter((change) => change.kind === "benchmark" && !listed.has(cellKey(change)));
  const shown = leadingFigures(figures, changes, analysis);
  const hasVariants = distinct(speeds.map(({ variant }) => variant)).length > 1;
  const rowsOf = (some: Speed[], most = MOST.remarks): Capped<SpeedRow> => mapRows(capped(some, most), rowOf);
  const shownKeys = new Set(shown.map(figureKey));
  const bars = speeds.filter((speed) => speed.spread && shownKeys.has(figureKey(speed)));
  const groups = [
    ...groupBy(bars, (speed) =>
      hasVariants ? figureKey(speed) : speed.benchmark ? speed.benchmark.device : speed.name,
    ).values(),
  ];
  const timed = speeds.filter(({ spread }) => spread);
  const endToEnd = distinctBy(
    speeds.filter(({ benchmark }) => !benchmark),
    ({ name }) => name,
  );
  // A comparison has its own table of runs, which lacks only samples and marks on the runs that lie apart.
  const isTabulated =
    comparison && speeds.every(({ benchmark, summary, spread }) => !benchmark && !summary && !spread?.outliers.length);
  const sources = series.flatMap(({ variant, workload, benchmarks = [] }) =>
    [...groupBy(benchmarks, ({ form }) => form)].map(([tool, same]) => ({
      ...{ tool, variant, workload },
      files: capped(
        same.map(({ file }) => file),
        MOST.files,
      ),
    })),
  );
  return {
    hasBenchmarks: sources.length > 0,
    grid: hasVariants ? gridOf(speeds, shown, figures.length, changes) : null,
    leading: { rows: shown.map(rowOf), more: figures.length - shown.length },
    headline: rowsOf(timed, MOST.headline),
    listed: shown.length < figures.length || (hasVariants && !isTabulated) ? rowsOf(speeds, MOST.listed) : null,
    charted: groups
      .map((group) => group.slice(0, MOST.bars) as NonEmpty<Speed>)
      .filter((group, at) => group.length > 1 && groups.slice(0, at).flat().length < MOST.bars),
    directions: [...groupBy(endToEnd, ({ better }) => better)].map(([better, same]) => ({
      better,
      names: same.map(({ name }) => name),
    })),
    disturbed: rowsOf(comparison ? [] : speeds.filter(({ spread }) => spread?.outliers.length)),
    failed: rowsOf(speeds.filter(({ benchmark }) => benchmark?.problem && benchmark.problem.kind !== "skipped")),
    lost: mapRows(capped(lost, MOST.remarks), (change) => labelOf(change, ["figure", "variant", "workload"])),
    tallies: capped(talliesOf(changes), MOST.remarks),
    added: rowsOf(timed.filter(({ isContext }) => isContext)),
    commands: hasVariants ? null : commandRanks(speeds, thresholds.margin),
    hasSingleRuns:
      !comparison &&
      timed.length > 0 &&
      timed.every(({ spread, benchmark }) => spread?.runs === 1 && benchmark?.samples),
    sources: sources.slice(0, MOST.sources),
  };
}
