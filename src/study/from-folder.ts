import { posix } from "node:path";
import { endToEndSeries, type Results } from "../compare/results.js";
import type { Extras } from "../input/catalog.js";
import type { Conditions } from "../model/run.js";
import type { Series } from "../model/series.js";
import { type Capture, readCapture } from "../profile/read-capture.js";
import { findCaptures } from "../project/capture-files.js";
import type { Project } from "../project/config.js";
import { loadResults } from "../project/results/load-results.js";
import { type RunSpec, referencesOf } from "../project/run-schema.js";
import { sourceFileFinder, sourceUrl } from "../project/source-files.js";
import type { YamlFile } from "../project/yaml/yaml-file.js";
import { InputError } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import { fold } from "../support/text.js";
import { type Analysis, type AnalysisOptions, analyse } from "./analysis.js";
import { citationsIn, metricsCitedBy } from "./citations.js";
import type { Description } from "./description.js";
import { bytesWithProgress, type Progress } from "./from-files.js";
import { sortCaptures } from "./sort-captures.js";
import { declaredHardware } from "./speeds-hardware.js";
import { sweepPlanOf } from "./sweep-plan.js";
import { withTimeline } from "./timeline.js";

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

function declaredFor(spec: RunSpec, variant: string): Partial<Conditions> {
  const own = spec.variants?.[variant];
  const { gpu, cc, sms, clockControl, cacheControl, replayMode } = {
    ...declaredHardware(spec, variant),
    ...spec.profiler,
    ...own?.profiler,
  };
  const known = Object.entries({ gpu, cc, sms: sms?.toString(), clockControl, cacheControl, replayMode });
  return Object.fromEntries(known.filter(([, value]) => value !== undefined));
}

const USUAL_BASELINES = ["baseline", "base", "old", "before"];

/** A sweep needs none, since its settings are ranked against the best of them. */
function baselineOf(spec: YamlFile<RunSpec>, variants: string[], isSweep: boolean): string | null {
  const wanted = spec.data.baseline ?? "baseline";
  const [found] = (spec.data.baseline ? [wanted] : USUAL_BASELINES).flatMap((name) =>
    variants.filter((variant) => variant.toLowerCase() === name.toLowerCase()),
  );
  if (found !== undefined) return found;
  if (spec.data.baseline)
    throw spec.error(["baseline"], `there is no variant "${wanted}".${suggest(wanted, variants)}`);
  if (isSweep) return null;
  throw spec.error(["variants"], `say which variant the others are compared with, as in: baseline: ${variants[0]}`);
}

/** Lines are linked at their variant's commit, unless it had uncommitted changes: another line may stand there. */
function placesIn({ files, config }: Project, { sources, variants, ...digest }: RunSpec): AnalysisOptions["placeOf"] {
  const findFile = sourceFileFinder((path) => files.exists(path), sources);
  return (path, variant) => {
    const { file, inProject } = findFile(path);
    const own = variants?.[variant];
    const { commit, dirty } = own?.commit ? own : { ...digest, ...own };
    return { file, url: inProject && !dirty ? sourceUrl(config, file, commit) : null };
  };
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
  const plan = sweepPlanOf(spec, results);
  const references = referencesOf(spec.data).map(fold);
  const isSweep = variants.every((variant) => plan.settings.has(variant) || references.includes(fold(variant)));
  const isMeasured = results.endToEnd.length > 0 || series.some(({ runs }) => runs.length > 0);
  const baseline =
    variants.length < 2 ? null : baselineOf(spec, variants, isSweep && plan.settings.size > 1 && isMeasured);
  return analyse(series, {
    thresholds: { ...project.config.thresholds, margin },
    columns,
    overrides,
    experiment: baseline === null ? null : { baseline, pairs, sameWork, results },
    sweep: { ...plan, baseline },
    timed: endToEndSeries(results, series),
    targets: spec.data.target ?? [],
    hardware: (variant) => declaredHardware(spec.data, variant),
    placeOf: placesIn(project, spec.data),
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

  async function readAll(names: string[]): Promise<Capture[]> {
    const captures: Capture[] = [];
    for (const file of names) {
      const name = posix.join(folder.path, file);
      const capture = await readCapture(
        { name, bytes: bytesWithProgress(files.locate(name), name, onProgress) },
        { decimal: spec.data.decimal, extras: wanted },
      );
      captures.push({ ...(await withTimeline(capture)), file });
    }
    return captures;
  }

  const found = findCaptures(files, folder.path, spec);
  const sets: Series[] = [];
  for (const set of found.sets) {
    sets.push({
      ...set,
      ...sortCaptures(await readAll(set.runs), await readAll(set.counters), folder.path),
      declared: declaredFor(spec.data, set.variant),
    });
  }
  const warnings = found.unused.map(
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
