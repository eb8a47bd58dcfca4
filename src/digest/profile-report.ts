import type { KernelClass } from "../diagnose/classify.js";
import { kernelNotices } from "../diagnose/contradictions.js";
import { diagnose } from "../diagnose/diagnose.js";
import { findFusions } from "../diagnose/fusion.js";
import type { DeclaredDevice } from "../diagnose/residency.js";
import type { Thresholds } from "../diagnose/thresholds.js";
import type { Kernel } from "../profile/kernel.js";
import { goesBy, labelled } from "../profile/labels.js";
import type { Profile } from "../profile/profile.js";
import { launchCount, totalNs } from "../profile/run.js";
import type { RangeTime } from "../profile/run-tally.js";
import { groupBy, rankBy, sum } from "../support/collections.js";
import type { Notice } from "../support/notice.js";
import { withoutPrivateParts } from "../support/privacy.js";
import { fold } from "../support/text.js";
import { type KernelReport, kernelReport } from "./kernel-report.js";
import { type Recommendation, recommend, weightyKernels } from "./recommendations.js";

export interface Override {
  kernel: string;
  class: KernelClass;
  reason: string;
}

export interface ProfileOptions {
  device: DeclaredDevice;
  thresholds: Thresholds;
  columns: string[];
  overrides: Override[];
  shortNames: Map<string, string>;
  hosts: string[];
}

export interface RangeReport {
  /** Null for the time outside any NVTX range. */
  name: string | null;
  launches: number;
  totalNs: number | null;
  share: number | null;
}

/** One variant on one workload. Figures are per run. */
export interface ProfileReport {
  runs: number;
  /** Failed launches count; memory copies do not. */
  launches: number;
  totalNs: number | null;
  /** By share of time; without durations, in the capture's order. */
  kernels: KernelReport[];
  classes: { class: KernelClass; kernels: number; share: number | null }[];
  ranges: RangeReport[];
  recommendations: Recommendation[];
  notices: Notice[];
}

function rangeReports(ranges: RangeTime[], hosts: string[]): RangeReport[] {
  if (ranges.length === 0) return [];
  const all = sum(ranges.map((range) => range.totalNs));
  const outside = ranges.find(({ name }) => name === "") ?? { name: "", launches: 0, totalNs: 0 };
  return [
    ...rankBy(
      ranges.filter((range) => range !== outside),
      (range) => range.totalNs,
    ),
    outside,
  ].map(({ name, launches, totalNs: ns }) => ({
    name: withoutPrivateParts(name, hosts) || null,
    launches,
    totalNs: all > 0 ? ns : null,
    share: all > 0 ? (100 * ns) / all : null,
  }));
}

export function appliesTo({ kernel }: Override, report: KernelReport, shortNames: Map<string, string>): boolean {
  return (
    [report.label, report.id].some((name) => fold(name) === fold(kernel)) ||
    goesBy(report, shortNames.get(report.name) ?? "", kernel)
  );
}

export function profileReport(
  profile: Profile,
  options: ProfileOptions,
): { report: ProfileReport; reports: Map<Kernel, KernelReport> } {
  const { device, thresholds, columns, overrides, shortNames } = options;
  const profiledNs = totalNs(profile.kernels);
  const reports = new Map<Kernel, KernelReport>();
  for (const [kernel, named] of labelled(profile.kernels, ({ name }) => shortNames.get(name) ?? name)) {
    const report = kernelReport(kernel, diagnose(kernel, device, thresholds), named, profiledNs, columns);
    const override = overrides.find((candidate) => appliesTo(candidate, report, shortNames));
    reports.set(
      kernel,
      override
        ? { ...report, class: override.class, override: { computed: report.class, reason: override.reason } }
        : report,
    );
  }
  const ranked = rankBy(profile.kernels, (kernel) => kernel.totalNs).map((kernel) => ({
    kernel,
    report: reports.get(kernel) as KernelReport,
  }));
  const kernels = ranked.map(({ report }) => report);
  const classes = [...groupBy(kernels, (kernel) => kernel.class)].map(([name, members]) => ({
    class: name,
    kernels: members.length,
    share: profiledNs === null ? null : sum(members.map(({ share }) => share ?? 0)),
  }));
  const weighty = new Set(weightyKernels(kernels, thresholds));
  const aboutKernels = ranked.flatMap(({ kernel, report }) =>
    kernelNotices(kernel, report.residency, report.label).filter(
      ({ id }) => id !== "mixed-work" || weighty.has(report),
    ),
  );
  const report = {
    runs: profile.runs,
    launches: launchCount(kernels),
    totalNs: profiledNs,
    kernels,
    classes: rankBy(
      classes.filter(({ share }) => share !== 0),
      (entry) => entry.share ?? entry.kernels,
    ),
    ranges: rangeReports(profile.ranges, options.hosts),
    recommendations: recommend(kernels, findFusions(profile.kernels), reports, thresholds),
    notices: [...profile.notices, ...aboutKernels],
  };
  return { report, reports };
}
