import { posix } from "node:path";
import type { Results } from "../compare/results.js";
import type { Extras } from "../input/catalog.js";
import type { Conditions, Run } from "../model/run.js";
import type { Series } from "../model/series.js";
import { readRun } from "../profile/read-run.js";
import { findCaptures } from "../project/capture-files.js";
import type { Project } from "../project/config.js";
import { loadResults } from "../project/results/load-results.js";
import type { RunSpec } from "../project/run-schema.js";
import type { YamlFile } from "../project/yaml/yaml-file.js";
import { InputError } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import { type Analysis, analyse } from "./analysis.js";
import { citationsIn, metricsCitedBy } from "./citations.js";
import type { Description } from "./description.js";
import { bytesWithProgress, type Progress } from "./from-files.js";

/** One data folder, read and analysed: everything that is known of it, as plain data. */
export interface Study extends Description {
  analysis: Analysis;
  warnings: InputError[];
}

export interface StudyOptions {
  /** Metrics to read besides those that the folder itself asks for. */
  extras?: Extras | undefined;
  onProgress?: Progress | undefined;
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

function analyseSpec(project: Project, spec: YamlFile<RunSpec>, series: Series[], results: Results): Analysis {
  const {
    columns = [],
    overrides = [],
    pairs = [],
    sameWork = false,
    margin = project.config.thresholds.margin,
  } = spec.data;
  const variants = Object.keys(spec.data.variants ?? {});
  return analyse(series, {
    thresholds: { ...project.config.thresholds, margin },
    columns,
    overrides,
    experiment: variants.length < 2 ? null : { baseline: baselineOf(spec, variants), pairs, sameWork, results },
    blame: (setting, reason) => spec.error([setting], reason),
  });
}

export async function loadStudy(
  project: Project,
  description: Description,
  { extras = [], onProgress }: StudyOptions = {},
): Promise<Study> {
  const { files } = project;
  const { folder, spec, notes } = description;
  const cited = citationsIn(notes).flatMap(({ digest, name }) => (digest === null ? metricsCitedBy(name) : []));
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
  const sets: Series[] = [];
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
  const { results, unused } = loadResults(project, folder, spec);
  return {
    folder,
    spec,
    notes,
    analysis: analyseSpec(project, spec, sets, results),
    warnings: [...warnings, ...unused],
  };
}
