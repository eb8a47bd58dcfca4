import type { Change, Verdict } from "../compare/judge.js";
import type { Pair } from "../compare/pairing.js";
import type { KernelClass } from "../diagnose/classify.js";
import { METRICS, type MetricId } from "../metrics/table.js";
import type { Named } from "../profile/labels.js";
import { present, sum } from "../support/collections.js";
import type { KernelReport, Quantity } from "./kernel-report.js";

/** One side of a pair that is a single kernel there. */
export interface Shape {
  grid: number[] | null;
  block: number[] | null;
  registers: number | null;
  blocksPerSm: number | null;
  occupancy: number | null;
  waves: number | null;
  class: KernelClass;
  /** The range of its single launches. */
  minNs: number | null;
  maxNs: number | null;
}

export interface Delta {
  metric: string;
  before: Quantity;
  after: Quantity;
  /** In points for a percentage, and in percent for anything else. */
  change: number | null;
}

export interface KernelChange extends Omit<Change, "verdict">, Named {
  /** As in the capture; for a group, the name that run.yaml gives it. */
  name: string;
  verdict: Verdict | "added" | "removed";
  /** Labels of the kernels on each side. */
  members: { baseline: string[]; candidate: string[] };
  launches: { baseline: number; candidate: number };
  before: Shape | null;
  after: Shape | null;
  deltas: Delta[];
}

const COMPARED: MetricId[] = [
  "compute",
  "memory",
  "dram",
  "achievedOccupancy",
  "l1HitRate",
  "l2HitRate",
  "instructions",
  "l1Bytes",
  "l2Bytes",
  "dramBytes",
];

function shapeOf([kernel, second]: KernelReport[]): Shape | null {
  if (!kernel || second) return null;
  const { grid, block, minNs, maxNs, residency, metrics } = kernel;
  const { blocksPerSm, occupancy, waves } = residency;
  return {
    grid,
    block,
    registers: metrics.registers ?? null,
    blocksPerSm,
    occupancy,
    waves,
    class: kernel.class,
    minNs,
    maxNs,
  };
}

function delta(metric: string, before: Quantity, after: Quantity | undefined): Delta | null {
  if (before.value === null || !after || after.value === null) return null;
  const percent = before.value === 0 ? null : 100 * (after.value / before.value - 1);
  return { metric, before, after, change: before.kind === "percent" ? after.value - before.value : percent };
}

function deltasOf(before: KernelReport[], after: KernelReport[]): Delta[] {
  const [a, b] = [before[0], after[0]];
  if (!a || !b || before.length + after.length > 2) return [];
  const quantity = ({ metrics }: KernelReport, id: MetricId): Quantity => ({
    value: metrics[id] ?? null,
    kind: METRICS[id].kind,
    unit: "",
  });
  return present([
    ...COMPARED.map((id) => delta(METRICS[id].meaning, quantity(a, id), quantity(b, id))),
    ...a.columns.map((column, at) => delta(column.name, column, b.columns[at])),
  ]);
}

export function kernelChange(
  pair: Pair,
  change: Change,
  named: Named,
  before: KernelReport[],
  after: KernelReport[],
): KernelChange {
  const lone = before.length === 0 ? "added" : after.length === 0 ? "removed" : null;
  const sides = <T>(of: (kernels: KernelReport[]) => T): { baseline: T; candidate: T } => ({
    baseline: of(before),
    candidate: of(after),
  });
  return {
    name: pair.explicit ? named.label : ((before[0] ?? after[0])?.name ?? named.label),
    ...named,
    ...change,
    verdict: lone ?? change.verdict,
    reason: lone ? null : change.reason,
    members: sides((kernels) => kernels.map(({ label }) => label)),
    launches: sides((kernels) => sum(kernels.map(({ launches }) => launches))),
    before: shapeOf(before),
    after: shapeOf(after),
    deltas: deltasOf(before, after),
  };
}
