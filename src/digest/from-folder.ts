import { posix } from "node:path";
import { requireRepeats } from "../profile/profile.js";
import { type Conditions, type Run, readRun } from "../profile/run.js";
import { findCaptures } from "../project/capture-files.js";
import type { Project } from "../project/config.js";
import { type DataFolder, fileIn, RUN_FILE } from "../project/data-folders.js";
import { type Notes, parseNotes } from "../project/notes.js";
import { loadResults } from "../project/results.js";
import { type RunSpec, runSchema } from "../project/run-schema.js";
import { readYaml, type YamlFile } from "../project/yaml-file.js";
import type { Extras } from "../read/catalog.js";
import { InputError } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import { type Analysis, analyse, capturesOf, type RunSet } from "./analysis.js";
import { comparisonReport } from "./comparison-report.js";
import { bytesWithProgress, type Progress } from "./from-files.js";
import { appliesTo } from "./profile-report.js";

/** One data folder, read and analysed. */
export interface Study {
  folder: DataFolder;
  spec: YamlFile<RunSpec>;
  notes: Notes | null;
  analysis: Analysis;
  warnings: InputError[];
}

export interface StudyOptions {
  /** Metrics to read besides those that the folder itself asks for. */
  extras?: Extras | undefined;
  /** False leaves notes.md unread, so that a mistake in it does not matter. */
  withNotes?: boolean;
  onProgress?: Progress | undefined;
}

const MOST_NOTES_BYTES = 1_000_000;

/** Any tail of a cited name may be a metric, since metric names hold dots too. */
export function metricsCitedBy(name: string): string[] {
  return name.split(".").map((_, at, parts) => parts.slice(at).join("."));
}

function declaredFor({ variants, ...digest }: RunSpec, variant: string): Partial<Conditions> {
  const own = variants?.[variant];
  const { gpu, cc, sms, clockControl, cacheControl, replayMode } = {
    ...digest.hardware,
    ...digest.profiler,
    ...own?.hardware,
    ...own?.profiler,
  };
  const known = Object.entries({ gpu, cc, sms: sms?.toString(), clockControl, cacheControl, replayMode });
  return Object.fromEntries(known.filter(([, value]) => value !== undefined));
}

function baselineOf(spec: YamlFile<RunSpec>, variants: string[]): string {
  const wanted = spec.data.baseline ?? "baseline";
  const found = variants.find((variant) => variant.toLowerCase() === wanted.toLowerCase());
  if (found !== undefined) return found;
  if (spec.data.baseline)
    throw spec.error(["baseline"], `there is no variant "${wanted}".${suggest(wanted, variants)}`);
  throw spec.error(["variants"], `say which variant the others are compared with, as in: baseline: ${variants[0]}`);
}

function analyseSpec(project: Project, folder: DataFolder, spec: YamlFile<RunSpec>, sets: RunSet[]): Analysis {
  const {
    columns = [],
    overrides = [],
    pairs = [],
    sameWork = false,
    margin = project.config.thresholds.margin,
  } = spec.data;
  const variants = Object.keys(spec.data.variants ?? {});
  const results = loadResults(project.files, folder.path, spec);
  // The analysis knows no files, so its errors get the line of the key that asked for the thing.
  const at = <T>(key: keyof RunSpec, step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw error instanceof InputError && error.file === undefined ? spec.error([key], error.reason) : error;
    }
  };
  if (variants.length < 2) for (const set of sets) requireRepeats(capturesOf(set));
  const analysis = at("columns", () =>
    analyse(sets, { thresholds: { ...project.config.thresholds, margin }, columns, overrides }),
  );
  const kernels = analysis.sets.flatMap(({ report }) => report.kernels);
  for (const [index, override] of overrides.entries()) {
    if (kernels.some((kernel) => appliesTo(override, kernel, analysis.shortNames))) continue;
    throw spec.error(
      ["overrides", index],
      `there is no kernel "${override.kernel}".${suggest(
        override.kernel,
        kernels.map(({ label }) => label),
      )}`,
    );
  }
  if (variants.length < 2) return analysis;
  const options = { baseline: baselineOf(spec, variants), pairs, sameWork, ...results };
  return {
    ...analysis,
    comparison: at(pairs.length > 0 ? "pairs" : "variants", () => comparisonReport(analysis, options)),
  };
}

export async function loadStudy(
  project: Project,
  folder: DataFolder,
  { extras = [], withNotes = true, onProgress }: StudyOptions = {},
): Promise<Study> {
  const { files } = project;
  const specPath = fileIn(project, folder, RUN_FILE);
  if (!specPath)
    throw new InputError(
      "there is no run.yaml. The least it holds:\n    title: Blur at 1080p\n    date: 2027-01-02",
      folder.path,
    );
  const spec = readYaml(files, specPath, runSchema);
  const notesPath = fileIn(project, folder, /^notes\.md$/i);
  const notes = notesPath && withNotes ? parseNotes(notesPath, files.text(notesPath, MOST_NOTES_BYTES)) : null;
  const cited = notes?.marks.flatMap((mark) => (mark.kind === "citation" ? metricsCitedBy(mark.name) : [])) ?? [];
  const wanted = extras === "all" ? extras : [...extras, ...cited, ...(spec.data.columns ?? [])];

  async function readAll(names: string[]): Promise<Run[]> {
    const runs: Run[] = [];
    for (const file of names) {
      const name = posix.join(folder.path, file);
      const run = await readRun(
        { name, bytes: bytesWithProgress(files.locate(name), name, onProgress) },
        { decimal: spec.data.decimal, extras: wanted },
      );
      runs.push({ ...run, file });
    }
    return runs;
  }

  const captures = findCaptures(files, folder.path, spec);
  const sets: RunSet[] = [];
  for (const set of captures.sets) {
    sets.push({
      ...set,
      runs: await readAll(set.runs),
      counters: await readAll(set.counters),
      declared: declaredFor(spec.data, set.variant),
    });
  }
  const warnings = captures.unused.map(
    (file) =>
      new InputError("no variant or workload matches this file, so it is not used", posix.join(folder.path, file)),
  );
  return { folder, spec, notes, analysis: analyseSpec(project, folder, spec, sets), warnings };
}
