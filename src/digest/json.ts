import type { Change } from "../compare/judge.js";
import type { Conditions } from "../profile/run.js";
import { type AnalysedSet, type Analysis, type Input, inputsOf } from "./analysis.js";
import type { ComparisonReport } from "./comparison-report.js";
import type { KernelChange } from "./kernel-change.js";
import type { ProfileReport } from "./profile-report.js";

export interface ProfileJson extends ProfileReport {
  variant: string | null;
  workload: string | null;
  inputs: Input[];
}

/** What `ncu-digest report --format json` prints. */
export interface ReportJson extends ProfileJson {
  conditions: Conditions;
  /** The other workloads of a data folder that has several; the top level is its last. */
  otherWorkloads: ProfileJson[];
}

/** What `ncu-digest compare --format json` prints. */
export interface CompareJson extends ComparisonReport {
  /** Of the best candidate, on the last workload. `candidates` has them all. */
  kernels: KernelChange[];
  total: Change | null;
  conditions: Conditions;
  profiles: ProfileJson[];
}

function profileJson(set: AnalysedSet): ProfileJson {
  return { ...set.report, variant: set.variant || null, workload: set.workload || null, inputs: inputsOf(set) };
}

/** Missing is null, never left undefined. */
function withNulls<T>(data: T): T {
  return JSON.parse(JSON.stringify(data, (_, value: unknown) => value ?? null));
}

export function reportJson({ sets, conditions }: Analysis): ReportJson {
  const profiles = sets.map(profileJson);
  return withNulls({ ...(profiles.at(-1) as ProfileJson), conditions, otherWorkloads: profiles.slice(0, -1) });
}

export function compareJson({ sets, conditions }: Analysis, comparison: ComparisonReport): CompareJson {
  const { kernels = [], total = null } = comparison.candidates[0]?.workloads.at(-1) ?? {};
  return withNulls({ ...comparison, kernels, total, conditions, profiles: sets.map(profileJson) });
}

export function analysisJson(analysis: Analysis): ReportJson | CompareJson {
  return analysis.comparison ? compareJson(analysis, analysis.comparison) : reportJson(analysis);
}
