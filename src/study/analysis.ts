import { type Comparison, compare, type Experiment } from "../compare/compare.js";
import { figureSweeps } from "../compare/sweep/figure-sweep.js";
import { findSweeps, NO_PLAN, type Sweep, type SweepPlan } from "../compare/sweep/sweep.js";
import { checkTargets, type Target, type TargetResult } from "../compare/target.js";
import type { Scope, TimedSeries } from "../compare/timed-series.js";
import { type DiagnosisOptions, findMeasure } from "../diagnose/diagnosed-kernel.js";
import { type Profile, type ProfiledSeries, profileOf } from "../diagnose/profile.js";
import type { FilePlace } from "../diagnose/source/lines.js";
import type { Thresholds } from "../diagnose/thresholds.js";
import { identify } from "../identity/identify.js";
import type { Conditions } from "../model/run.js";
import { capturesOf, type Series } from "../model/series.js";
import { conditionsOfAll, disagreements } from "../profile/conditions.js";
import { goesBy, Labels } from "../profile/labels.js";
import { codeFinder } from "../profile/match-code.js";
import { type MergedRuns, mergeRuns } from "../profile/merge-runs.js";
import { requireRepeats } from "../profile/repeats.js";
import { distinct, rankBy } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import { benchmarkSweeps } from "./benchmark-sweeps.js";
import { againstBest, contendersAmong, losingKernels, withoutLosingVariants } from "./featured.js";
import { benchmarkSpeeds, type Speed, speedOf } from "./speeds.js";
import { type DeclaredHardware, hardwareOf, type VariantHardware } from "./speeds-hardware.js";
import { stepSeries } from "./timeline.js";

type Blamed = "columns" | "overrides" | "pairs" | "tuned" | "target";

export interface AnalysisOptions extends Pick<DiagnosisOptions, "thresholds" | "columns" | "overrides"> {
  placeOf(path: string, variant: string): FilePlace;
  /** Null where there is only one variant. */
  experiment: Experiment | null;
  sweep?: SweepPlan;
  timed?: TimedSeries[];
  targets?: Target[];
  hardware?(variant: string): DeclaredHardware;
  /** Gives an error the place of the setting that caused it. */
  blame?(setting: Blamed, reason: string): InputError;
}

/** All that the captures of one study say. */
export interface Analysis {
  series: ProfiledSeries[];
  /** End-to-end figures, benchmarks and steps. */
  timed: TimedSeries[];
  /** The end-to-end figures and benchmarks among them, with all that is known of each. */
  speeds: Speed[];
  hardware: VariantHardware[];
  targets: TargetResult[];
  thresholds: Thresholds;
  conditions: Conditions;
  comparison: Comparison | null;
  sweeps: Sweep[];
  /** The series as a page discusses them: of a sweep, only the best setting. */
  featured: ProfiledSeries[];
}

export interface Input {
  file: string;
  form: string;
  /** False for a capture that only adds its counters. */
  timed: boolean;
}

export function inputsOf({ runs, counters, traces = [], sourcePages }: Series): Input[] {
  // A binary report is both a run and a source page, and a timed trace is a run.
  const pages = [...traces, ...sourcePages].filter(({ file }) => !runs.some((run) => run.file === file));
  return [...runs, ...counters, ...pages].map(({ file, form }, at) => ({ file, form, timed: at < runs.length }));
}

/** Every metric label in these captures, read or not. */
export function labelsOf(all: Series[]): string[] {
  return distinct(all.flatMap(capturesOf).flatMap((run) => run.labels));
}

function requireColumns(all: Series[], columns: string[]): void {
  const kernels = all.flatMap(capturesOf).flatMap((run) => run.kernels);
  const name = columns.find((column) => !kernels.some((kernel) => findMeasure(kernel, column)));
  if (name === undefined) return;
  const labels = labelsOf(all);
  throw new InputError(
    labels.includes(name)
      ? `the captures have no single number for "${name}". If the label stands for several metrics, export with --print-metric-name name.`
      : `the captures have no metric "${name}".${suggest(name, labels)}`,
  );
}

function requireKernels(all: ProfiledSeries[], names: string[]): void {
  const kernels = all.flatMap(({ profile }) => profile.kernels);
  const name = names.find((wanted) => !kernels.some((kernel) => goesBy(kernel, wanted)));
  if (name === undefined) return;
  const labels = kernels.map(({ label }) => label);
  throw new InputError(`there is no kernel "${name}".${suggest(name, labels)}`);
}

export function analyse(given: Series[], options: AnalysisOptions): Analysis {
  const { experiment, thresholds, blame, sweep = NO_PLAN } = options;
  const benchmarks = benchmarkSpeeds(given, experiment?.baseline);
  const endToEnd = (options.timed ?? []).filter(({ values }) => values.length > 0).map((one) => speedOf(one));
  const timed = [
    ...given.flatMap(stepSeries),
    ...(options.timed ?? []),
    ...benchmarks.filter(({ spread, hasFailed }) => spread || hasFailed),
  ];
  const about = <T>(setting: Blamed, step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw blame && error instanceof InputError ? blame(setting, error.reason) : error;
    }
  };
  if (!experiment) for (const one of given) requireRepeats(capturesOf(one));
  about("columns", () => requireColumns(given, options.columns));
  const merged = given.map((one) => ({ one, runs: mergeRuns(one.runs, one.counters) }));
  const labelOrder = rankBy(merged, ({ one }) => Number(one.variant === experiment?.baseline));
  const labels = new Labels(labelOrder.map(({ one, runs }) => ({ ...one, kernels: runs.kernels })));
  const hosts = distinct(given.flatMap(capturesOf).flatMap((run) => run.hosts));
  const diagnosed = (one: Series, runs: MergedRuns): Profile => {
    const device = { cc: one.declared.cc ?? undefined, sms: Number(one.declared.sms) || undefined };
    const own = {
      codeOf: codeFinder(one.sourcePages),
      placeOf: (path: string) => options.placeOf(path, one.variant),
      programs: distinct(capturesOf(one).flatMap((run) => run.programs)),
      neighbours: new Set(runs.kernels.map(({ name }) => identify(name).madeWith)),
    };
    const noticed = { ...runs, notices: [...runs.notices, ...disagreements(one)] };
    return profileOf(noticed, (kernel) => labels.of(one, kernel), { ...options, ...own, device, hosts });
  };
  const series = merged.map(({ one, runs }) => ({ ...one, profile: diagnosed(one, runs) }));
  const overridden = options.overrides.map(({ kernel }) => kernel);
  about("overrides", () => requireKernels(series, overridden));
  about("tuned", () => requireKernels(series, sweep.tuned));
  const sweeps = findSweeps(series, sweep, thresholds.margin);
  const kept = withoutLosingVariants(series, sweeps, sweep.settings);
  const contenders = contendersAmong(series, kept, sweeps, sweep.baseline);
  const featured = kept.map((one) => {
    const [losing, runs] = [losingKernels(one, sweeps), merged[series.indexOf(one)]?.runs];
    if (losing.size === 0 || !runs) return one;
    const kernels = runs.kernels.filter(({ key }) => !losing.has(key));
    return { ...one, profile: diagnosed(one, { ...runs, kernels, ranges: [] }) };
  });
  const isContending = ({ variant, workload }: Scope): boolean =>
    kept === series || contenders.some((one) => one.variant === variant && one.workload === workload);
  const wanted = experiment && (kept === series ? experiment : againstBest(experiment, contenders, sweep.settings));
  const comparison =
    wanted && about("pairs", () => compare(contenders, timed.filter(isContending), wanted, labels, thresholds.margin));
  return {
    series,
    timed,
    speeds: [...endToEnd, ...benchmarks],
    hardware: hardwareOf(given, options.hardware ?? (() => ({}))),
    targets: about("target", () => checkTargets(options.targets ?? [], timed.filter(isContending), comparison)),
    thresholds,
    conditions: conditionsOfAll(given),
    comparison,
    sweeps: [
      ...sweeps,
      ...(series.some(({ runs }) => runs.length > 0) ? [] : figureSweeps(series, sweep, thresholds.margin)),
      ...benchmarkSweeps(benchmarks, sweep.sizes, thresholds.margin),
    ],
    featured,
  };
}
