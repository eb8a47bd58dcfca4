import { type Delta, movement } from "../compare/deltas.js";
import { type Change, hasMoved } from "../compare/judge.js";
import type { KernelChange, Shape } from "../compare/kernel-change.js";
import { isPaired, SIDES } from "../compare/pair.js";
import type { Scope } from "../compare/timed-series.js";
import type { WorkloadComparison } from "../compare/workload.js";
import { rateFigures } from "../diagnose/rates.js";
import type { Figure } from "../model/figure.js";
import { distinct, rankBy } from "../support/collections.js";
import { capped } from "./capped.js";

/** The kernels of one candidate on one workload. */
export interface WorkloadView extends WorkloadComparison {
  rows: KernelChange[];
  /** `hasRange`: too few runs for a verdict, so the range of single launches is the only sign of noise. */
  rowsAndTotal: ((KernelChange & { hasRange: boolean }) | Change)[];
  folded: number;
  /** The kernels whose launch shape and counters are shown: those that changed. */
  examined: KernelChange[];
  /** Those of them with another launch shape or other resources. */
  reshaped: KernelChange[];
  /** Only the metrics that moved, and those that the author asked for. */
  deltas: { metric: string; cells: { label: string; delta: Delta | null }[] }[];
  groups: (KernelChange & { isNamed: boolean })[];
  /** Some row is judged per launch. */
  perLaunch: boolean;
  /** Some row sums several launches. */
  isSummed: boolean;
}

export interface Moved {
  metric: string;
  before: Figure;
  after: Figure;
}

type RateSide = { rate: Figure; percent: number | null; of: string; isEstimate?: boolean };

export interface RateChange {
  before: RateSide;
  after: RateSide;
}

/** Why one kernel changed. */
export interface Explanation extends Scope {
  kernel: KernelChange;
  /** What there is to say of its limits: a cause on some side, another class or roof, or a roof that it is still at. */
  diagnosis: "causes" | "limits" | "same-roof" | null;
  /** In percent, where it got faster and its cause had an estimate. */
  gains: { predicted: number; measured: number; causeRemains: boolean } | null;
  isFused: boolean;
  /** Operations and bytes a second, where both sides have them. */
  rates: RateChange[];
  /** The launch settings that changed, then the metrics that moved furthest. */
  moved: Moved[];
}

const MOST_ROWS = 15;
const MOST_EXAMINED = 3;
const MOST_MOVED = 3;
const MOST_LINES = 2;

const movedOf = ({ deltas }: KernelChange): Delta[] => deltas.filter((delta) => movement(delta) >= 1);

const SETTINGS = [
  ["grid", "Grid", "shape"],
  ["block", "Block", "shape"],
  ["registers", "Registers", "count"],
  ["occupancy", "Occupancy limit", "percent"],
] as const;

export function changedSettings({ before, after }: Pick<KernelChange, "before" | "after">): Moved[] {
  return SETTINGS.flatMap(([setting, metric, kind]) => {
    const [was, is] = [before?.[setting], after?.[setting]];
    return was && is && `${was}` !== `${is}`
      ? [{ metric, before: { value: was, kind }, after: { value: is, kind } }]
      : [];
  });
}

const hasRange = ({ reason, before, after }: KernelChange): boolean =>
  reason === "few-runs" && [before, after].every((side) => (side?.maxNs ?? 0) > (side?.minNs ?? 0));

const isSeveral = ({ members }: KernelChange): boolean =>
  isPaired(members) && members.baseline.length + members.candidate.length > 2;

const isReshaped = (kernel: KernelChange): boolean => changedSettings(kernel).length > 0;

/** Something other than its time is known to differ. */
export function isAltered(kernel: KernelChange): boolean {
  return (
    kernel.renamed === "template" || kernel.renamed === "only-left" || isReshaped(kernel) || movedOf(kernel).length > 0
  );
}

/** The time that a kernel gains or loses in a run. */
export function shiftNs({ summedNs, ratio }: KernelChange): number {
  return (summedNs.baseline ?? 0) * Math.abs(1 - (ratio ?? 1));
}

function diagnosisOf({ before, after }: KernelChange): Explanation["diagnosis"] {
  if (!before || !after) return null;
  if (before.cause || after.cause) return "causes";
  if (before.class === "unknown" || after.class === "unknown") return null;
  if (before.class !== after.class || before.unit !== after.unit) return "limits";
  return after.unit ? "same-roof" : null;
}

function rateChanges({ before, after }: KernelChange): RateChange[] {
  const [was = [], now = []] = [before, after].map((side): RateSide[] => {
    if (!side) return [];
    const { arithmetic, onTensorCores, operationsPercent, bytesPercent, estimated } = side.rates;
    const { operationRate, byteRate } = rateFigures(side.rates);
    return [
      {
        rate: operationRate,
        percent: operationsPercent,
        of: `${arithmetic}${onTensorCores ? " tensor" : ""}`,
        isEstimate: estimated,
      },
      { rate: byteRate, percent: bytesPercent, of: "DRAM" },
    ];
  });
  return was.flatMap((one, at) => (one.rate.value && now[at]?.rate.value ? [{ before: one, after: now[at] }] : []));
}

function withFewLines(side: Shape | null): Shape | null {
  return side?.cause ? { ...side, cause: { ...side.cause, lines: side.cause.lines.slice(0, MOST_LINES) } } : side;
}

export function explanationOf({ variant, workload, kernel }: Scope & { kernel: KernelChange }): Explanation {
  const { verdict, predictedGain, measuredGain, before, after, members } = kernel;
  return {
    variant,
    workload,
    kernel: { ...kernel, before: withFewLines(before), after: withFewLines(after) },
    diagnosis: diagnosisOf(kernel),
    gains:
      verdict === "faster" && predictedGain && measuredGain
        ? {
            predicted: 100 * predictedGain,
            measured: 100 * measuredGain,
            causeRemains: before?.cause?.id === after?.cause?.id,
          }
        : null,
    rates: rateChanges(kernel),
    isFused: members.baseline.length > members.candidate.length,
    moved: [...changedSettings(kernel), ...rankBy(movedOf(kernel), movement).slice(0, MOST_MOVED)],
  };
}

export function workloadView(report: WorkloadComparison): WorkloadView {
  const { kernels, total } = report;
  const regressions = kernels.filter(({ regression }) => regression);
  const { rows, more } = capped(kernels, MOST_ROWS, [...regressions.slice(0, MOST_ROWS / 2), ...kernels.slice(0, 1)]);
  const altered = rows.filter(isAltered);
  const examined = capped(altered, MOST_EXAMINED, [
    ...altered.filter(({ regression }) => regression),
    ...altered.filter(hasMoved),
  ]).rows;
  const measured = examined.length > 0 ? examined : rows.slice(0, MOST_EXAMINED);
  const shown = (kernel: KernelChange): Delta[] => kernel.deltas.filter((delta) => delta.asked || movement(delta) >= 1);
  const metrics = distinct(measured.flatMap(shown).map(({ metric }) => metric));
  return {
    ...report,
    rows,
    rowsAndTotal: [...rows.map((row) => ({ ...row, hasRange: hasRange(row) })), ...(kernels.length > 1 ? [total] : [])],
    folded: more,
    examined,
    reshaped: examined.filter(isReshaped),
    deltas: metrics.map((metric) => ({
      metric,
      cells: measured.map((kernel) => ({
        label: kernel.label,
        delta: shown(kernel).find((delta) => delta.metric === metric) ?? null,
      })),
    })),
    perLaunch: rows.some(({ per }) => per === "launch"),
    isSummed: rows.some(({ launches }) => SIDES.some((side) => launches[side] > 1)),
    groups: rows.filter(isSeveral).map((group) => ({ ...group, isNamed: group.name === group.label })),
  };
}
