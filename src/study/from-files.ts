import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Experiment } from "../compare/compare.js";
import type { FilePlace } from "../diagnose/source/lines.js";
import { type Thresholds, withDefaults } from "../diagnose/thresholds.js";
import { exportedPage } from "../input/ncu/binary-report.js";
import { type Bytes, fileBytes } from "../input/text/bytes.js";
import type { DecimalMark } from "../input/text/numbers.js";
import type { Series } from "../model/series.js";
import { type Capture, isRun, readCapture } from "../profile/read-capture.js";
import { sourceFileFinder } from "../project/source-files.js";
import { distinct } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { naturalOrder } from "../support/text.js";
import { type Analysis, analyse } from "./analysis.js";
import { sortCaptures } from "./sort-captures.js";
import { withTimeline } from "./timeline.js";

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
async function readFile(
  path: string,
  all: string[],
  { decimal, columns, onProgress }: FileOptions,
): Promise<Capture[]> {
  let isReport = false;
  const exportReport = (): Bytes => {
    isReport = true;
    return exportedPage(resolve(path), "raw");
  };
  const source =
    path === "-"
      ? { name: "standard input", bytes: process.stdin }
      : { name: path, path, bytes: bytesWithProgress(path, path, onProgress), exportReport };
  const capture = await withTimeline(await readCapture(source, { decimal, extras: columns }));
  const namesakes = distinct(all).filter((other) => basename(other) === basename(path));
  const file = basename(capture.file) + (namesakes.length > 1 ? ` (${namesakes.indexOf(path) + 1})` : "");
  if (!isReport || !isRun(capture)) return [{ ...capture, file }];
  const { session, source: page } = await (await import("./saved-report.js")).restOfReport(resolve(path), capture);
  const run = {
    ...capture,
    file,
    conditions: { ...capture.conditions, ...session.settings },
    versions: session.versions,
  };
  return page ? [run, { ...page, file }] : [run];
}

/** Windows shells leave `run*.csv` to the program. */
export async function expanded(path: string): Promise<string[]> {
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
    const captures: Capture[] = [];
    for (const typed of paths)
      for (const path of await expanded(typed)) captures.push(...(await readFile(path, all, options)));
    sets.push({
      variant,
      workload: "",
      ...sortCaptures(captures, []),
      declared: { cc: options.cc ?? null, sms: options.sms?.toString() ?? null },
    });
  }
  const findFile = sourceFileFinder(existsSync);
  const placeOf = (path: string): FilePlace => ({ file: findFile(path).file, url: null });
  const thresholds = withDefaults(options.thresholds);
  return analyse(sets, { thresholds, columns: options.columns ?? [], overrides: [], experiment, placeOf });
}
