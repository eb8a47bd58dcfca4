import type { Thresholds } from "../diagnose/thresholds.js";
import type { Kernel } from "../profile/kernel.js";
import { mergeRuns, type Profile } from "../profile/profile.js";
import type { Conditions, Run } from "../profile/run.js";
import { shortNames } from "../profile/short-names.js";
import type { Tool } from "../read/launch.js";
import { distinct, present } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import type { Notice } from "../support/notice.js";
import { suggest } from "../support/suggest.js";
import { fold } from "../support/text.js";
import type { ComparisonReport } from "./comparison-report.js";
import { findMeasure, type KernelReport } from "./kernel-report.js";
import { type Override, type ProfileReport, profileReport } from "./profile-report.js";

/** The captures of one variant on one workload. Both names are empty where there is only one. */
export interface RunSet {
  variant: string;
  workload: string;
  runs: Run[];
  counters: Run[];
  declared: Partial<Conditions>;
}

export interface AnalysisOptions {
  thresholds: Thresholds;
  columns: string[];
  overrides: Override[];
}

export interface Input {
  file: string;
  form: string;
  /** False for a capture that only lends its counters. */
  timed: boolean;
}

export interface AnalysedSet extends RunSet {
  profile: Profile;
  report: ProfileReport;
  reports: Map<Kernel, KernelReport>;
}

export interface Analysis {
  sets: AnalysedSet[];
  shortNames: Map<string, string>;
  thresholds: Thresholds;
  /** Each fact as the captures give it, else as declared; several values are joined. */
  conditions: Conditions;
  tool: Tool | null;
  comparison: ComparisonReport | null;
}

/** Timed or not. */
export function capturesOf({ runs, counters }: RunSet): Run[] {
  return [...runs, ...counters];
}

/** Every metric label in these captures, read or not. */
export function labelsOf(sets: RunSet[]): string[] {
  return distinct(sets.flatMap(capturesOf).flatMap((run) => run.labels));
}

export function inputsOf(set: RunSet): Input[] {
  return capturesOf(set).map((run) => ({ file: run.file, form: run.form, timed: set.runs.includes(run) }));
}

function conditionsOfAll(sets: RunSet[]): Conditions {
  const reported = sets.flatMap(capturesOf).map((run) => run.conditions);
  const fact = (name: keyof Conditions): string | null => {
    const found = present(reported.map((conditions) => conditions[name]));
    return (
      distinct(found.length > 0 ? found : present(sets.map(({ declared }) => declared[name]))).join(" and ") || null
    );
  };
  return {
    tool: fact("tool"),
    gpu: fact("gpu"),
    cc: fact("cc"),
    sms: fact("sms"),
    clockControl: fact("clockControl"),
    cacheControl: fact("cacheControl"),
    replayMode: fact("replayMode"),
  };
}

function disagreements(set: RunSet): Notice[] {
  const reported = conditionsOfAll([{ ...set, declared: {} }]);
  return Object.entries(set.declared).flatMap(([fact, declared]) => {
    const found = reported[fact as keyof Conditions];
    // People write "H200" for "NVIDIA H200".
    const agrees = !found || !declared || (fact === "gpu" ? fold(found).includes(fold(declared)) : found === declared);
    return agrees ? [] : [{ id: "device-disagrees", fact, reported: found, declared }];
  });
}

/** Why a metric that somebody asked for has no value. */
function missingMetricReason(name: string, labels: string[]): string {
  if (labels.includes(name))
    return `the captures have no single number for "${name}". If the label stands for several metrics, export with --print-metric-name name.`;
  return `the captures have no metric "${name}".${suggest(name, labels)}`;
}

export function analyse(runSets: RunSet[], options: AnalysisOptions): Analysis {
  const runs = runSets.flatMap(capturesOf);
  const kernels = runs.flatMap((run) => run.kernels);
  const missing = options.columns.find((column) => !kernels.some((kernel) => findMeasure(kernel, column)));
  if (missing !== undefined) throw new InputError(missingMetricReason(missing, labelsOf(runSets)));
  const names = shortNames(kernels.map(({ name }) => name));
  const hosts = distinct(runs.flatMap((run) => run.hosts));
  const sets = runSets.map((set) => {
    const profile = mergeRuns(set.runs, set.counters);
    profile.notices.push(...disagreements(set));
    const device = { cc: set.declared.cc ?? undefined, sms: Number(set.declared.sms) || undefined };
    return { ...set, profile, ...profileReport(profile, { ...options, device, shortNames: names, hosts }) };
  });
  return {
    sets,
    shortNames: names,
    thresholds: options.thresholds,
    conditions: conditionsOfAll(runSets),
    tool: runs[0]?.tool ?? null,
    comparison: null,
  };
}
