// How end-to-end figures and benchmark files enter a study, as the timed series that `compare` judges.
import { type Spread, spreadOf } from "../compare/judge.js";
import type { TimedSeries } from "../compare/timed-series.js";
import type { Benchmark, BenchmarkFile, BenchmarkTool, Problem, Samples } from "../model/benchmark.js";
import type { Series } from "../model/series.js";
import { type Setting, settingText } from "../model/setting.js";
import { distinct, distinctBy, groupBy, type NonEmpty, present, sum } from "../support/collections.js";
import { median } from "../support/outliers.js";

/** One end-to-end figure or benchmark of one variant on one workload. Null is unknown. */
export interface Speed extends TimedSeries {
  /** The stated figure, with the runs that lie apart. Null where there is no run. */
  spread: Spread | null;
  benchmark: BenchmarkFacts | null;
}

export interface BenchmarkFacts {
  tool: BenchmarkTool;
  /** As the file has it, without the setting and the GPU. */
  name: string;
  /** What a sweep of its settings is called. */
  family: string;
  setting: Setting | null;
  /** Set only where one variant ran on several GPUs. */
  device: string | null;
  /** Of all the runs together. */
  samples: Samples | null;
  bytesPerSecond: number | null;
  itemsPerSecond: number | null;
  counters: Record<string, number>;
  problem: Problem | null;
}

/** What a lone command is called where the variants' commands differ, so that they are compared. */
const WALL_TIME = "wall time";

export function speedOf(series: TimedSeries, benchmark: BenchmarkFacts | null = null): Speed {
  return { spread: spreadOf(series), benchmark, ...series };
}

function pooled(all: Samples[]): Samples | null {
  if (all.length < 2) return all[0] ?? null;
  const known = (key: "count" | "minNs" | "maxNs", join: (values: number[]) => number): number | null =>
    all.every((samples) => samples[key] !== null) ? join(present(all.map((samples) => samples[key]))) : null;
  return {
    statistic: all[0]?.statistic ?? "mean",
    count: known("count", sum),
    minNs: known("minNs", (values) => Math.min(...values)),
    maxNs: known("maxNs", (values) => Math.max(...values)),
  };
}

type ToolBenchmark = Benchmark & { tool: BenchmarkTool };

/** A copy of a file is no further run. A file whose benchmarks are named after the variants gives each its own. */
function benchmarksOf({ variant, benchmarks: files = [] }: Series, variants: string[]): ToolBenchmark[] {
  const times = ({ benchmarks }: BenchmarkFile): string => benchmarks.map(({ runsNs }) => runsNs).join(";");
  return (files.length > 1 ? distinctBy(files, times) : files).flatMap(({ form: tool, benchmarks }) => {
    const isShared = variants.length > 1 && variants.every((one) => benchmarks.some(({ name }) => name === one));
    return benchmarks.filter(({ name }) => !isShared || name === variant).map((benchmark) => ({ tool, ...benchmark }));
  });
}

function seriesOf(
  { variant, workload }: Series,
  name: string,
  runs: NonEmpty<ToolBenchmark>,
  showsDevice: boolean,
): Speed {
  const [{ tool, setting = null, device, name: own, family = own }] = runs;
  // A benchmark that failed once may have been wrong in its other runs.
  const problem = runs.find((run) => run.problem)?.problem ?? null;
  const timed = problem ? [] : runs;
  const rate = (key: "bytesPerSecond" | "itemsPerSecond"): number | null =>
    median(present(timed.map((run) => run[key]))) || null;
  const values = timed.flatMap(({ runsNs }) => runsNs);
  const method = distinct(timed.map((run) => `by ${run.tool} ${run.method ?? ""}`.trim()))
    .sort()
    .join(" and ");
  return speedOf(
    {
      kind: "benchmark",
      name,
      unit: "ns",
      better: "lower",
      variant,
      workload,
      values,
      resolution: 0,
      gpu: device,
      method,
      hasFailed: problem?.kind === "failed",
    },
    {
      tool,
      name: own,
      family,
      setting,
      problem,
      device: (showsDevice && device) || null,
      samples: pooled(present(timed.map(({ samples }) => samples))),
      bytesPerSecond: rate("bytesPerSecond"),
      itemsPerSecond: rate("itemsPerSecond"),
      counters: Object.fromEntries(
        Object.keys(timed[0]?.counters ?? {}).map((key) => [
          key,
          median(present(timed.map(({ counters }) => counters?.[key]))),
        ]),
      ),
    },
  );
}

/** Every benchmark of every series. One that the baseline lacks is new, and decides nothing. */
export function benchmarkSpeeds(all: Series[], baseline: string | undefined): Speed[] {
  const variants = distinct(all.map(({ variant }) => variant));
  const read = all.map((series) => ({ series, runs: benchmarksOf(series, variants) })).filter(({ runs }) => runs[0]);
  const devices = read.map(({ runs }) => distinct(present(runs.map(({ device }) => device))));
  const showsDevice = devices.some(({ length }) => length > 1);
  // Two machines have no GPU in common, so theirs pair in order.
  const isByPlace = devices.some((own) => !own.some((device) => devices[0]?.includes(device)));
  const names = read.map(({ runs }) => distinct(runs.map(({ name }) => name)));
  const areAlternatives =
    distinct(names.flat()).length > 1 &&
    read.every(
      ({ series, runs }, at) =>
        names[at]?.length === 1 && (runs[0]?.tool === "hyperfine" || runs[0]?.name === series.variant),
    );
  const nameOf = ({ name, family, setting, device }: ToolBenchmark, own: string[] = []): string =>
    [
      areAlternatives ? WALL_TIME : name,
      !family && settingText(setting ?? null),
      showsDevice && device && `on ${isByPlace ? `GPU ${own.indexOf(device)}` : device}`,
    ]
      .filter(Boolean)
      .join(" ");
  const speeds = read.flatMap(({ series, runs }, at) =>
    [...groupBy(runs, (run) => nameOf(run, devices[at]))].map(([name, same]) =>
      seriesOf(series, name, same, showsDevice),
    ),
  );
  if (baseline === undefined) return speeds;
  const keyOf = ({ workload, name }: Speed): string => `${workload}\n${name}`;
  const known = new Set(speeds.filter(({ variant, spread }) => variant === baseline && spread).map(keyOf));
  return speeds.map((speed) => (known.size > 0 && !known.has(keyOf(speed)) ? { ...speed, isContext: true } : speed));
}
