import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Experiment } from "../compare/compare.js";
import { type Thresholds, withDefaults } from "../diagnose/thresholds.js";
import { exportedReport } from "../input/ncu/binary-report.js";
import { fileBytes } from "../input/text/bytes.js";
import type { DecimalMark } from "../input/text/numbers.js";
import type { Run } from "../model/run.js";
import type { Series } from "../model/series.js";
import { readRun } from "../profile/read-run.js";
import { distinct } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { naturalOrder } from "../support/text.js";
import { type Analysis, analyse } from "./analysis.js";

export type Progress = (file: string, fraction: number) => void;

export interface FileOptions {
  /** Compute capability, such as "8.9", for captures that lack it. */
  cc?: string | undefined;
  /** Number of SMs, for captures that lack it. */
  sms?: number | undefined;
  decimal?: DecimalMark | undefined;
  /** More metrics to tabulate, by ncu name or label. */
  columns?: string[] | undefined;
  thresholds?: Partial<Thresholds> | undefined;
  onProgress?: Progress | undefined;
}

export function bytesWithProgress(path: string, name: string, onProgress: Progress | undefined): Iterable<Uint8Array> {
  const size = onProgress && statSync(path, { throwIfNoEntry: false })?.size;
  return fileBytes(path, size ? (read) => onProgress(name, read / size) : undefined);
}

/** `-` is standard input. Errors name the path as given; the page gets no folders that it does not need. */
async function readFile(path: string, all: string[], { decimal, columns, onProgress }: FileOptions): Promise<Run> {
  const source =
    path === "-"
      ? { name: "standard input", bytes: process.stdin }
      : {
          name: path,
          bytes: bytesWithProgress(path, path, onProgress),
          exportReport: () => exportedReport(resolve(path)),
        };
  const run = await readRun(source, { decimal, extras: columns });
  const namesakes = distinct(all).filter((other) => basename(other) === basename(path));
  return { ...run, file: basename(run.file) + (namesakes.length > 1 ? ` (${namesakes.indexOf(path) + 1})` : "") };
}

/** Windows shells leave `run*.csv` to the program. */
async function expanded(path: string): Promise<string[]> {
  if (!path.includes("*") || existsSync(path)) return [path];
  const found = (await import("tinyglobby")).globSync(path.replaceAll("\\", "/"));
  return found.length > 0 ? found.sort(naturalOrder) : [path];
}

/** Reads each variant's files, one file a run. */
export async function analyseFiles(
  variants: Record<string, string[]>,
  options: FileOptions,
  experiment: Experiment | null = null,
): Promise<Analysis> {
  const all = Object.values(variants).flat();
  const sets: Series[] = [];
  for (const [variant, paths] of Object.entries(variants)) {
    if (paths.length === 0) throw new InputError(`no ${variant || "capture"} files were given`);
    const runs: Run[] = [];
    for (const typed of paths) for (const path of await expanded(typed)) runs.push(await readFile(path, all, options));
    sets.push({
      variant,
      workload: "",
      runs,
      counters: [],
      declared: { cc: options.cc ?? null, sms: options.sms?.toString() ?? null },
    });
  }
  const thresholds = withDefaults(options.thresholds);
  return analyse(sets, { thresholds, columns: options.columns ?? [], overrides: [], experiment });
}
