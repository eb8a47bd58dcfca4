import type { Blocker } from "../compare/comparability.js";
import type { CandidateComparison, Comparison } from "../compare/compare.js";
import { type Change, hasMoved } from "../compare/judge.js";
import type { Delta, KernelChange } from "../compare/kernel-change.js";
import type { WorkloadComparison } from "../compare/workload.js";
import type { DiagnosedKernel } from "../diagnose/diagnosed-kernel.js";
import type { ProfiledSeries } from "../diagnose/profile.js";
import type { Conditions } from "../model/run.js";
import { distinct, distinctBy, groupBy, present, rankBy } from "../support/collections.js";

export interface WorkloadView extends WorkloadComparison {
  rows: KernelChange[];
  rowsAndTotal: (KernelChange | Change)[];
  folded: number;
  /** The kernels whose launch shape and counters are shown: those that changed, else the largest. */
  examined: KernelChange[];
  deltas: { metric: string; cells: { label: string; delta: Delta | null }[] }[];
  groups: KernelChange[];
  /** Some row is judged per launch. */
  perLaunch: boolean;
}

export interface ComparisonView extends Comparison {
  best: CandidateComparison | undefined;
  all: WorkloadComparison[];
  /** Of the best candidate on its last workload: what saves the most time, and what has no counterpart. */
  lead: (WorkloadComparison & Record<"wins" | "added" | "removed", KernelChange[]>) | null;
  detailed: WorkloadView[];
  regressions: { variant: string; workload: string; kernel: KernelChange }[];
  blockers: { variant: string; workload: string; blocker: Blocker }[];
  unknownConditions: (keyof Conditions)[];
  /** Where the sides took very different numbers of replay passes. */
  replayed: WorkloadComparison[];
  sameBinary: string[];
  /** Totals and end-to-end figures that more runs could settle. */
  unsettled: (Change & { name: string; variant: string; workload: string })[];
  equalScores: boolean;
  endToEnd: (WorkloadComparison["endToEnd"][number] & { variant: string; workload: string })[];
  correctness: (WorkloadComparison["correctness"][number] & { variant: string; workload: string })[];
}

/** How one kernel's duration and class move from workload to workload. */
export interface ScalingRow {
  variant: string;
  label: string;
  cells: { workload: string; kernel: DiagnosedKernel | null; classChanged: boolean }[];
}

const MOST_ROWS = 15;
const MOST_EXAMINED = 3;
const MOST_DETAILED = 3;
const MOST_SCALED = 8;

const saved = ({ summedNs, ratio }: KernelChange): number => (summedNs.baseline ?? 0) * (1 - (ratio ?? 1));

const hasBothSides = ({ kernels, blockers }: WorkloadComparison): boolean =>
  kernels.length > 0 && !blockers.some(({ id }) => id === "no-runs");

function workloadView(report: WorkloadComparison): WorkloadView {
  // A regression is never folded away.
  const rows = report.kernels.filter((kernel, at) => at < MOST_ROWS || kernel.regression);
  const paired = report.kernels.filter(({ before, after }) => before && after);
  const reshaped = paired.filter(
    (kernel) =>
      hasMoved(kernel) ||
      JSON.stringify([kernel.before?.grid, kernel.before?.registers]) !==
        JSON.stringify([kernel.after?.grid, kernel.after?.registers]),
  );
  const slowerFirst = distinct([...reshaped.filter(({ verdict }) => verdict === "slower"), ...reshaped]);
  const examined = (slowerFirst.length > 0 ? slowerFirst : paired).slice(0, MOST_EXAMINED);
  const metrics = distinct(examined.flatMap(({ deltas }) => deltas.map(({ metric }) => metric)));
  return {
    ...report,
    rows,
    rowsAndTotal: report.kernels.length > 1 ? [...rows, report.total] : rows,

    folded: report.kernels.length - rows.length,
    examined,
    deltas: metrics.map((metric) => ({
      metric,
      cells: examined.map(({ label, deltas }) => ({
        label,
        delta: deltas.find((delta) => delta.metric === metric) ?? null,
      })),
    })),
    perLaunch: rows.some(({ per }) => per === "launch"),
    groups: rows.filter(
      ({ members }) =>
        members.baseline.length > 0 &&
        members.candidate.length > 0 &&
        distinct([...members.baseline, ...members.candidate]).length > 1,
    ),
  };
}

function leadOf(best: CandidateComparison | undefined): ComparisonView["lead"] {
  const report = best?.workloads.findLast(({ total }) => total.ratio !== null);
  if (!report) return null;
  const judged = (wanted: KernelChange["verdict"]): KernelChange[] =>
    report.kernels.filter(({ verdict }) => verdict === wanted);
  const wins = best?.verdict === "incorrect" ? [] : rankBy(judged("faster"), saved).slice(0, MOST_EXAMINED);
  return { ...report, wins, added: judged("added"), removed: judged("removed") };
}

export function comparisonView(report: Comparison): ComparisonView {
  const { candidates } = report;
  const all = candidates.flatMap(({ workloads }) => workloads);
  const each = <T>(of: (workload: WorkloadComparison) => T[]): (T & { variant: string; workload: string })[] =>
    all.flatMap((entry) => of(entry).map((item) => ({ ...item, variant: entry.variant, workload: entry.workload })));
  return {
    ...report,
    best: candidates[0],
    lead: leadOf(candidates[0]),
    all,
    detailed: (candidates.length > MOST_DETAILED ? candidates.slice(0, 1) : candidates).flatMap(({ workloads }) =>
      workloads.filter(hasBothSides).map(workloadView),
    ),
    regressions: each(({ kernels }) => kernels.filter(({ regression }) => regression).map((kernel) => ({ kernel }))),
    blockers: each(({ blockers }) => blockers.map((blocker) => ({ blocker }))),
    unknownConditions: distinct(all.flatMap(({ unknownConditions }) => unknownConditions)),
    replayed: all.filter(({ passes }) => passes),
    sameBinary: candidates
      .filter(({ workloads }) => workloads.every(({ sameBinary }) => sameBinary))
      .map(({ variant }) => variant),
    unsettled: each(({ total, endToEnd }) => [{ ...total, name: "kernel time" }, ...endToEnd]).filter(
      ({ reason }) => reason === "few-runs" || reason === "noise" || reason === "near-margin",
    ),
    equalScores: all.some(({ correctness }) => correctness.some(({ difference }) => difference === 0)),
    endToEnd: each(({ endToEnd }) => endToEnd),
    correctness: each(({ correctness }) => correctness),
  };
}

export function scalingRows(series: ProfiledSeries[]): ScalingRow[] {
  return [...groupBy(series, ({ variant }) => variant)].flatMap(([variant, same]) => {
    const largest =
      same.length > 1
        ? distinctBy(
            same.toReversed().flatMap(({ profile }) => profile.kernels),
            ({ label }) => label,
          )
        : [];
    return largest.slice(0, MOST_SCALED).map(({ label }) => {
      const kernels = same.map(({ profile }) => profile.kernels.find((kernel) => kernel.label === label) ?? null);
      const cells = same.map(({ workload }, at) => {
        const classes = present([kernels[at - 1]?.class, kernels[at]?.class]).filter((name) => name !== "unknown");
        return { workload, kernel: kernels[at] ?? null, classChanged: distinct(classes).length > 1 };
      });
      return { variant, label, cells };
    });
  });
}
