import type { Summary } from "../../compare/interval.js";
import type { FigureChange, Scope } from "../../compare/timed-series.js";
import type { Problem } from "../../model/benchmark.js";
import { type Figure, figureOf } from "../../model/figure.js";
import type { Speed } from "../../study/speeds.js";
import { distinct, present } from "../../support/collections.js";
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

export type ScopedChange = FigureChange & Scope;

const MOST_COUNTERS = 4;

export const figureKey = ({ name, workload }: Speed | ScopedChange): string => `${name}\n${workload}`;
export const cellKey = (figure: Speed | ScopedChange, { variant }: Scope = figure): string =>
  `${figureKey(figure)}\n${variant}`;

export function labelOf(
  { name, variant, workload, kind }: Speed | ScopedChange,
  parts: (keyof SpeedLabel)[],
): SpeedLabel {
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

export function rowOf(speed: Speed): SpeedRow {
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
      .slice(0, MOST_COUNTERS)
      .map(([name, value]) => ({ name, value: withPrefix(value, "") })),
    command: benchmark?.tool === "hyperfine" && benchmark.name !== speed.name ? benchmark.name : null,
  };
}
