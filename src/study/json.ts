import type { Comparison } from "../compare/compare.js";
import type { Change } from "../compare/judge.js";
import type { KernelChange } from "../compare/kernel-change.js";
import type { Sweep } from "../compare/sweep/sweep.js";
import type { DiagnosedKernel } from "../diagnose/diagnosed-kernel.js";
import type { Profile, ProfiledSeries } from "../diagnose/profile.js";
import type { Conditions } from "../model/run.js";
import { type Analysis, type Input, inputsOf } from "./analysis.js";
import { type TimelineJson, timelineJson } from "./timeline-json.js";

/** What only the analysis itself needs of a kernel. */
const WORKING_FIELDS = [
  "cc",
  "gpu",
  "timed",
  "peaksLater",
  "stepNs",
  "measures",
  "steadyResources",
  "hasRules",
  "followers",
] as const;

export type { History } from "../history/history.js";

export interface KernelJson
  extends Omit<DiagnosedKernel, (typeof WORKING_FIELDS)[number] | "operator" | "isMinor" | "mayBeTrial"> {
  /** The PyTorch operator that launched it, from a trace. */
  operator: string | null;
  /** One of so many small kernels that its counters were not kept. */
  isMinor: boolean;
  /** It may be a losing configuration of an autotuner. */
  mayBeTrial: boolean;
}

export interface ProfileJson extends Omit<Profile, "kernels"> {
  variant: string | null;
  workload: string | null;
  kernels: KernelJson[];
  inputs: Input[];
  timeline: TimelineJson | null;
}

type SpeedsJson = Pick<Analysis, "speeds" | "hardware" | "targets">;

/** What `ncu-digest report --format json` prints. */
export interface ReportJson extends ProfileJson, SpeedsJson {
  conditions: Conditions;
  /** The other workloads and settings of a data folder; the top level is its last workload, at the best setting. */
  otherWorkloads: ProfileJson[];
  sweeps: Sweep[];
}

/** What `ncu-digest compare --format json` prints. */
export interface CompareJson extends Comparison, SpeedsJson {
  /** Of the best candidate, on the last workload. `candidates` has them all. */
  kernels: KernelChange[];
  total: Change | null;
  conditions: Conditions;
  profiles: ProfileJson[];
  sweeps: Sweep[];
}

function kernelJson(kernel: DiagnosedKernel): KernelJson {
  const fields = Object.entries(kernel).filter(([field]) => !WORKING_FIELDS.some((working) => working === field));
  const { operator = null, isMinor = false, mayBeTrial = false } = kernel;
  return { ...Object.fromEntries(fields), operator, isMinor, mayBeTrial } as KernelJson;
}

function profileJson(series: ProfiledSeries): ProfileJson {
  const { profile, variant, workload } = series;
  return {
    ...profile,
    kernels: profile.kernels.map(kernelJson),
    variant: variant || null,
    workload: workload || null,
    inputs: inputsOf(series),
    timeline: timelineJson(series),
  };
}

/** Missing is null, never left undefined. */
function withNulls<T>(data: T): T {
  return JSON.parse(JSON.stringify(data, (_, value: unknown) => value ?? null));
}

export function reportJson({ series, featured, conditions, sweeps, speeds, hardware, targets }: Analysis): ReportJson {
  const last = featured.at(-1);
  const main = series.find(({ variant, workload }) => variant === last?.variant && workload === last.workload);
  const otherWorkloads = series.filter((other) => other !== main).map(profileJson);
  return withNulls({
    ...profileJson(main as ProfiledSeries),
    recommendations: last?.profile.recommendations ?? [],
    conditions,
    otherWorkloads,
    sweeps,
    ...{ speeds, hardware, targets },
  });
}

export function compareJson(
  { series, conditions, sweeps, speeds, hardware, targets }: Analysis,
  comparison: Comparison,
): CompareJson {
  const { kernels = [], total = null } = comparison.candidates[0]?.workloads.at(-1) ?? {};
  return withNulls({
    ...comparison,
    kernels,
    total,
    conditions,
    profiles: series.map(profileJson),
    sweeps,
    speeds,
    hardware,
    targets,
  });
}

export function analysisJson(analysis: Analysis): ReportJson | CompareJson {
  return analysis.comparison ? compareJson(analysis, analysis.comparison) : reportJson(analysis);
}
