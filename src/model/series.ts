import type { BenchmarkFile } from "./benchmark.js";
import type { SourcePage } from "./code.js";
import type { Conditions, Run } from "./run.js";

/** The runs of one variant on one workload. A name is empty where there is only one. */
export interface Series {
  variant: string;
  workload: string;
  runs: Run[];
  /** Further captures, which add their metrics and are not timed. */
  counters: Run[];
  /** Every trace. Those that are timed are among the runs too. */
  traces?: Run[];
  sourcePages: SourcePage[];
  benchmarks?: BenchmarkFile[];
  /** From run.yaml or the command line, for what the captures do not say. */
  declared: Partial<Conditions>;
}

/** Timed or not. */
export function capturesOf({ runs, counters }: Series): Run[] {
  return [...runs, ...counters];
}
