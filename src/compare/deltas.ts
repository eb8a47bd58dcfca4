import type { DiagnosedKernel, Quantity } from "../diagnose/diagnosed-kernel.js";
import { METRICS, type MetricId } from "../gpu/metrics.js";
import { present, sum } from "../support/collections.js";
import { passesOf } from "./work.js";

/** One metric on both sides: of one launch, or of one pass through a group. */
export interface Delta {
  metric: string;
  before: Quantity;
  after: Quantity;
  /** In points for a percentage, and in percent for anything else. */
  change: number | null;
  /** The author named it as a column. */
  asked: boolean;
}

const ALWAYS: MetricId[] = [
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
/** These each point at one kind of change, and say nothing while they stand still. */
const WHEN_MOVED: MetricId[] = [
  "sharedWavefronts",
  "globalSectors",
  "globalAtomics",
  "globalReductions",
  "sharedAtomics",
  "localLoads",
  "localStores",
  "activeThreads",
  "fp64",
  "sfu",
  "tensor",
];
const LEAST_POINTS = 5;
const LEAST_FACTOR = 1.1;
/** A count that starts or ends at zero has no factor, and ranks with the largest. */
const MOST_FACTOR = 10;

/** How far a metric moved, where 1 is the least that is worth showing. */
export function movement({ before, after }: Delta): number {
  const [a, b] = [before.value ?? 0, after.value ?? 0];
  if (before.kind === "percent") return Math.abs(b - a) / LEAST_POINTS;
  return a === b ? 0 : Math.log(Math.min(MOST_FACTOR, Math.max(a / b, b / a))) / Math.log(LEAST_FACTOR);
}

function delta(metric: string, before: Quantity, after: Quantity | undefined, asked = false): Delta | null {
  if (before.value === null || !after || after.value === null) return null;
  const percent = before.value === 0 ? null : 100 * (after.value / before.value - 1);
  return { metric, before, after, asked, change: before.kind === "percent" ? after.value - before.value : percent };
}

/** Only amounts add up over a group. */
function quantityOf(kernels: DiagnosedKernel[], id: MetricId): Quantity {
  const { kind } = METRICS[id];
  if (kernels.length === 1) return { value: kernels[0]?.metrics[id] ?? null, kind, unit: "" };
  const total = sum(kernels.map(({ metrics, timed }) => (metrics[id] ?? Number.NaN) * timed)) / passesOf(kernels, true);
  return { value: Number.isFinite(total) && (kind === "count" || kind === "bytes") ? total : null, kind, unit: "" };
}

export function deltasOf(before: DiagnosedKernel[], after: DiagnosedKernel[]): Delta[] {
  const [a, b] = [before[0], after[0]];
  if (!a || !b) return [];
  const among = (ids: MetricId[]): Delta[] =>
    present(
      ids
        .filter((id) => a.metrics[id] !== undefined)
        .map((id) => delta(METRICS[id].meaning, quantityOf(before, id), quantityOf(after, id))),
    );
  const columns = before.length + after.length > 2 ? [] : a.columns;
  return among(ALWAYS).concat(
    among(WHEN_MOVED).filter((moved) => movement(moved) >= 1),
    present(columns.map((column, at) => delta(column.name, column, b.columns[at], true))),
  );
}
