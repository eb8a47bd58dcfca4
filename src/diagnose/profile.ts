import { type Kernel, launchCount, totalNs } from "../model/kernel.js";
import type { Notice } from "../model/notice.js";
import type { RangeTime } from "../model/run.js";
import type { Series } from "../model/series.js";
import type { Labelled } from "../profile/labels.js";
import type { MergedRuns } from "../profile/merge-runs.js";
import { groupBy, rankBy, sum } from "../support/collections.js";
import { withoutPrivateParts } from "../support/privacy.js";
import type { KernelClass } from "./classify.js";
import { kernelNotices } from "./contradictions.js";
import { type DiagnosedKernel, type DiagnosisOptions, diagnosedKernel } from "./diagnosed-kernel.js";
import { findFusions } from "./fusion.js";
import { majorKernels, type Recommendation, recommend } from "./recommendations.js";

export interface RangeShare {
  /** Null for the time outside any NVTX range. */
  name: string | null;
  launches: number;
  totalNs: number | null;
  share: number | null;
}

/** Where the time of one series goes, why, and what to change. Figures are per run. */
export interface Profile {
  runs: number;
  /** Failed launches count; memory copies do not. */
  launches: number;
  totalNs: number | null;
  /** By share of time; without durations, in the capture's order. */
  kernels: DiagnosedKernel[];
  classes: { class: KernelClass; kernels: number; share: number | null }[];
  ranges: RangeShare[];
  recommendations: Recommendation[];
  notices: Notice[];
}

export interface ProfiledSeries extends Series {
  profile: Profile;
}

/** Reading a kernel's instructions takes far longer than the rest of its diagnosis. */
const MOST_WITH_CODE = 100;

function rangeShares(ranges: RangeTime[], hosts: string[]): RangeShare[] {
  if (ranges.length === 0) return [];
  const all = sum(ranges.map((range) => range.totalNs));
  const outside = ranges.find(({ name }) => name === "") ?? { name: "", launches: 0, totalNs: 0 };
  const inside = ranges.filter((range) => range !== outside);
  return [...rankBy(inside, (range) => range.totalNs), outside].map(({ name, launches, totalNs: ns }) => ({
    name: withoutPrivateParts(name, hosts) || null,
    launches,
    totalNs: all > 0 ? ns : null,
    share: all > 0 ? (100 * ns) / all : null,
  }));
}

function classShares(kernels: DiagnosedKernel[], isTimed: boolean): Profile["classes"] {
  const classes = [...groupBy(kernels, (kernel) => kernel.class)].map(([name, members]) => ({
    class: name,
    kernels: members.length,
    share: isTimed ? sum(members.map(({ share }) => share ?? 0)) : null,
  }));
  return rankBy(
    classes.filter(({ share }) => share !== 0),
    (entry) => entry.share ?? entry.kernels,
  );
}

export function profileOf(
  merged: MergedRuns,
  labelOf: (kernel: Kernel) => Labelled,
  options: DiagnosisOptions & { hosts: string[] },
): Profile {
  const profiledNs = totalNs(merged.kernels);
  const largest = new Set(rankBy(merged.kernels, (kernel) => kernel.totalNs).slice(0, MOST_WITH_CODE));
  const withoutCode = { ...options, codeOf: () => null };
  const launched = merged.kernels.map((kernel) =>
    diagnosedKernel({ ...kernel, ...labelOf(kernel) }, profiledNs, largest.has(kernel) ? options : withoutCode),
  );
  const kernels = rankBy(launched, (kernel) => kernel.totalNs);
  const major = new Set(majorKernels(kernels, options.thresholds).map(({ key }) => key));
  const settled = launched.filter(({ mayBeTrial }) => !mayBeTrial);
  return {
    runs: merged.runs,
    launches: launchCount(kernels),
    totalNs: profiledNs,
    kernels,
    classes: classShares(kernels, profiledNs !== null),
    ranges: rangeShares(merged.ranges, options.hosts),
    recommendations: recommend(kernels, findFusions(settled, options.thresholds), options.thresholds),
    notices: [...merged.notices, ...kernels.flatMap((kernel) => kernelNotices(kernel, major.has(kernel.key)))],
  };
}
