import { hasMoved, judge } from "../../compare/judge.js";
import { criterionAmong } from "../../compare/sweep/sweep.js";
import type { BenchmarkTool } from "../../model/benchmark.js";
import type { Analysis } from "../../study/analysis.js";
import type { Speed } from "../../study/speeds.js";
import { distinct, distinctBy, groupBy, type NonEmpty, present, rankBy } from "../../support/collections.js";
import { type Capped, capped, mapRows } from "../capped.js";
import { gridOf, type SpeedGrid } from "./speed-grid.js";
import { cellKey, figureKey, labelOf, rowOf, type ScopedChange, type SpeedLabel, type SpeedRow } from "./speed-row.js";

/** How many of one candidate's benchmarks got each verdict. */
interface Tally {
  variant: string;
  benchmarks: number;
  verdicts: { verdict: string; count: number }[];
}

/** One command against the fastest of its file. */
interface CommandRank {
  name: string;
  /** The fastest command's time over this one's. */
  speedup: number | null;
  isSlower: boolean;
}

export interface SpeedsView {
  hasBenchmarks: boolean;
  /** Some figures or variants have no room at the head of the page. */
  hasMore: boolean;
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

const MOST = { leading: 12, listed: 500, remarks: 3, headline: 2, bars: 16, files: 3, sources: 8 };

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
  const byKey = new Map(changes.length > 0 ? figures.map((speed) => [figureKey(speed), speed]) : []);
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
  const listed = new Set(changes.length > 0 ? speeds.map((speed) => cellKey(speed)) : []);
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
      tool,
      variant,
      workload,
      files: capped(
        same.map(({ file }) => file),
        MOST.files,
      ),
    })),
  );
  const grid = hasVariants ? gridOf(speeds, shown, figures.length, changes) : null;
  return {
    hasBenchmarks: sources.length > 0,
    hasMore: shown.length < figures.length || Boolean(grid?.lines.more),
    grid,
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
