import type { Setting } from "./setting.js";

export type BenchmarkTool = "nvbench" | "Google Benchmark" | "pytest-benchmark" | "hyperfine";

/** The measurements that one stated time sums up. They are not independent runs, or the file does not list them. */
export interface Samples {
  statistic: "median" | "mean";
  count: number | null;
  minNs: number | null;
  maxNs: number | null;
}

export interface Problem {
  kind: "failed" | "skipped" | "untimed";
  reason: string | null;
}

/** What one file says of one benchmark at one setting. */
export interface Benchmark {
  name: string;
  /** The values of nvbench's axes, or of hyperfine's parameters. */
  setting?: Setting | undefined;
  /** What its settings have in common, where `name` already tells them apart. */
  family?: string | undefined;
  /** The GPU, with its number where the file has several of one model. */
  device?: string | undefined;
  /** One time for each independent run, which is a process. Empty where it has a problem. */
  runsNs: number[];
  samples?: Samples | undefined;
  bytesPerSecond?: number | undefined;
  itemsPerSecond?: number | undefined;
  /** The benchmark's own further figures. */
  counters?: Record<string, number> | undefined;
  /** In words that follow "measured", where that is not how the tool usually does it. */
  method?: string | undefined;
  problem?: Problem | undefined;
}

/** The JSON of a benchmark tool. */
export interface BenchmarkFile {
  file: string;
  form: BenchmarkTool;
  /** The GPUs, or else the CPU. */
  hardware: string[];
  hosts: string[];
  benchmarks: Benchmark[];
}

export function isBenchmarkFile(capture: object): capture is BenchmarkFile {
  return "benchmarks" in capture;
}
