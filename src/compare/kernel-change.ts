import type { KernelClass } from "../diagnose/classify.js";
import type { DiagnosedKernel, Quantity } from "../diagnose/diagnosed-kernel.js";
import { METRICS, type MetricId } from "../gpu/metrics.js";
import type { Kernel, KernelId } from "../model/kernel.js";
import { launchCount, totalNs } from "../model/kernel.js";
import type { Series } from "../model/series.js";
import type { Label } from "../profile/labels.js";
import { distinct, present } from "../support/collections.js";
import { type Change, type Criterion, judge, type Verdict } from "./judge.js";
import { isPaired, type Pair } from "./pairing.js";
import { cutBias, inEachRun, timeSample } from "./samples.js";
import { isRebatched, passesOf } from "./work.js";

export type BySide<T> = Record<"baseline" | "candidate", T>;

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

/** How one kernel, or one group of them, differs between the sides. */
export interface KernelChange extends Omit<Change, "verdict">, Label {
  /** As in the capture; for a group, the name that run.yaml gives it. */
  name: string;
  verdict: Verdict | "added" | "removed";
  /** What was judged: a run's summed time, or, where the launch counts differ, the time of one launch. */
  per: "run" | "launch";
  /** It is slower. Where the work is known to be equal, fewer launches can make up for slower ones. */
  regression: boolean;
  keys: BySide<KernelId[]>;
  /** Labels of the kernels on each side. */
  members: BySide<string[]>;
  launches: BySide<number>;
  summedNs: BySide<number | null>;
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

function shapeOf([kernel, second]: DiagnosedKernel[]): Shape | null {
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

function deltasOf(before: DiagnosedKernel[], after: DiagnosedKernel[]): Delta[] {
  const [a, b] = [before[0], after[0]];
  if (!a || !b || before.length + after.length > 2) return [];
  const quantity = ({ metrics }: DiagnosedKernel, id: MetricId): Quantity => ({
    value: metrics[id] ?? null,
    kind: METRICS[id].kind,
    unit: "",
  });
  return present([
    ...COMPARED.map((id) => delta(METRICS[id].meaning, quantity(a, id), quantity(b, id))),
    ...a.columns.map((column, at) => delta(column.name, column, b.columns[at])),
  ]);
}

export interface KernelChangeOptions {
  criterion: Criterion;
  blocked: boolean;
  sameWork: boolean;
}

function judgePair(
  { baseline, candidate }: BySide<Series>,
  pair: Pair,
  { criterion, blocked, sameWork }: KernelChangeOptions,
): Change & Pick<KernelChange, "per" | "regression"> {
  const [before, after] = [inEachRun(baseline, pair.baseline), inEachRun(candidate, pair.candidate)];
  const isEven = (runs: Kernel[][]): boolean => distinct(runs.map((kernels) => passesOf(pair, kernels))).length <= 1;
  const summed = (withheld: boolean): Change =>
    judge(timeSample(before), timeSample(after), criterion, { blocked: withheld });
  const perRun = (change: Change): ReturnType<typeof judgePair> => ({
    ...change,
    per: "run",
    regression: change.verdict === "slower",
  });
  if (!isPaired(pair) || isEven([...before, ...after])) return perRun(summed(blocked));
  const isWhole = sameWork && isEven(before) && isEven(after);
  const isFused = pair.explicit !== null && (isWhole || pair.baseline.length + pair.candidate.length > 2);
  if (isFused || isRebatched(pair)) return perRun(summed(blocked || !isWhole));
  const options = { blocked, bias: cutBias(before, after) };
  const change = judge(timeSample(before, "launch"), timeSample(after, "launch"), criterion, options);
  return { ...change, per: "launch", regression: (isWhole ? summed(blocked) : change).verdict === "slower" };
}

export function kernelChange(
  sides: BySide<Series>,
  pair: Pair,
  label: Label,
  options: KernelChangeOptions,
): KernelChange {
  const { baseline: before, candidate: after } = pair;
  const change = judgePair(sides, pair, options);
  const lone = before.length === 0 ? "added" : after.length === 0 ? "removed" : null;
  const each = <T>(of: (kernels: DiagnosedKernel[]) => T): BySide<T> => ({
    baseline: of(before),
    candidate: of(after),
  });
  return {
    name: pair.explicit ? label.label : ((before[0] ?? after[0])?.name ?? label.label),
    ...label,
    ...change,
    verdict: lone ?? change.verdict,
    reason: lone ? null : change.reason,
    keys: each((kernels) => kernels.map(({ key }) => key)),
    members: each((kernels) => kernels.map((kernel) => kernel.label)),
    launches: each(launchCount),
    summedNs: each(totalNs),
    before: shapeOf(before),
    after: shapeOf(after),
    deltas: deltasOf(before, after),
  };
}
