import type { Series } from "../model/series.js";
import { type Input, inputsOf } from "../study/analysis.js";

/** The files of one variant and workload. */
export interface InputsView {
  variant: string;
  workload: string;
  files: Input[];
  counterFiles: string[];
  sourceFiles: string[];
  /** Traces that are not timed runs. */
  traceFiles: string[];
  runs: number;
  /** Set where the runs are named by their first and last file. */
  lastRun: string | null;
  processes: number;
  devices: number;
}

export function inputsView(series: Series): InputsView {
  const { variant, workload, runs, counters } = series;
  const files = inputsOf(series);
  return {
    variant,
    workload,
    files,
    counterFiles: counters.map(({ file }) => file),
    sourceFiles: files.filter(({ form }) => form === "source").map(({ file }) => file),
    traceFiles: files.filter(({ form, timed }) => !timed && form.endsWith("-timeline")).map(({ file }) => file),
    runs: runs.length,
    lastRun: runs.slice(2).at(-1)?.file.split("/").at(-1) ?? null,
    processes: Math.max(...runs.map(({ processes }) => processes.length)),
    devices: Math.max(...runs.map(({ devices }) => devices)),
  };
}
