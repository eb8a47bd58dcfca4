import type { HardwareUnit, KernelClass } from "../diagnose/classify.js";
import type { DiagnosedKernel } from "../diagnose/diagnosed-kernel.js";
import type { Cause, SetAside } from "../diagnose/find-causes.js";
import type { Rates } from "../diagnose/rates.js";
import type { KernelId } from "../model/kernel.js";
import { launchCount, totalNs } from "../model/kernel.js";
import type { Label } from "../profile/labels.js";
import { compact } from "../support/collections.js";
import { type Delta, deltasOf } from "./deltas.js";
import { type Criterion, hasMoved, type Verdict } from "./judge.js";
import { judgeKernelTime, type TimeChange } from "./kernel-time.js";
import { type BySide, isGroup, type Pair } from "./pair.js";
import { timedLaunches } from "./samples.js";
import type { TimedRuns } from "./timed-kernel.js";
import { passesOf } from "./work.js";

/** One side of a pair that is a single kernel there. */
export interface Shape {
  grid: number[] | null;
  block: number[] | null;
  registers: number | null;
  blocksPerSm: number | null;
  occupancy: number | null;
  waves: number | null;
  class: KernelClass;
  unit: HardwareUnit | null;
  rates: Rates;
  /** The first of its causes that the other side lacks, else its first. */
  cause: Cause | null;
  /** A fault of this side alone that costs too little to be a cause. */
  setAside: SetAside | null;
  /** The range of its single launches. */
  minNs: number | null;
  maxNs: number | null;
}

/** How one kernel, or one group of them, differs between the sides. */
export interface KernelChange extends Omit<TimeChange, "verdict">, Label {
  /** As in the capture; for a group, the name that run.yaml gives it. */
  name: string;
  verdict: Verdict | "added" | "removed";
  /** Why kernels of different names were paired without being asked. */
  renamed: Pair["renamed"];
  /** The share of its time that removing the baseline's cause was estimated to save, and the share that was saved. */
  predictedGain: number | null;
  measuredGain: number | null;
  keys: BySide<KernelId[]>;
  /** Labels of the kernels on each side. */
  members: BySide<string[]>;
  launches: BySide<number>;
  summedNs: BySide<number | null>;
  /** The mean time of one launch; for a group that `pairs` names, of one pass through its kernels. */
  launchNs: BySide<number | null>;
  before: Shape | null;
  after: Shape | null;
  deltas: Delta[];
}

function mayHave({ setAside, unchecked }: DiagnosedKernel, { id }: SetAside): boolean {
  return setAside?.id === id || unchecked.includes(id);
}

export function shapeOf([kernel, second]: DiagnosedKernel[], others: DiagnosedKernel[]): Shape | null {
  if (!kernel || second) return null;
  const { grid, block, minNs, maxNs, residency, metrics, causes, setAside } = kernel;
  const isOwn = ({ id }: SetAside): boolean => !others.some((other) => other.causes.some((cause) => cause.id === id));
  const { blocksPerSm, occupancy, waves } = residency;
  return {
    grid,
    block,
    registers: metrics.registers ?? null,
    blocksPerSm,
    occupancy,
    waves,
    class: kernel.class,
    unit: kernel.unit,
    rates: kernel.rates,
    cause: causes.find(isOwn) ?? causes[0] ?? null,
    setAside: setAside && isOwn(setAside) && !others.some((other) => mayHave(other, setAside)) ? setAside : null,
    minNs,
    maxNs,
  };
}

function meanLaunchNs(kernels: DiagnosedKernel[], grouped: boolean): number | null {
  const total = totalNs(kernels);
  return total === null ? null : total / passesOf(kernels, grouped);
}

export interface KernelChangeOptions {
  criterion: Criterion;
  blocked: boolean;
  sameWork: boolean;
  /** Its shapes and metrics are compared even if its time did not move. */
  isMajor: boolean;
}

export function kernelChange(
  sides: BySide<TimedRuns>,
  pair: Pair<DiagnosedKernel>,
  label: Label,
  { criterion, blocked, sameWork, isMajor }: KernelChangeOptions,
): KernelChange {
  const { baseline: before, candidate: after } = pair;
  const change = judgeKernelTime(
    { series: sides.baseline, kernels: before },
    { series: sides.candidate, kernels: after },
    criterion,
    { blocked, sameWork, grouped: isGroup(pair), renamed: pair.renamed !== null },
  );
  const isShown = isMajor || hasMoved(change);
  const shape = isShown ? shapeOf(before, after) : null;
  const lone = before.length === 0 ? "added" : after.length === 0 ? "removed" : null;
  // Among many thousand kernels, it pays that the sides share what is equal.
  const each = <T>(of: (kernels: DiagnosedKernel[]) => T): BySide<T> => {
    const [was, is] = [of(before), of(after)];
    return { baseline: was, candidate: Array.isArray(was) && `${was}` === `${is}` ? was : is };
  };
  const summedNs = each(totalNs);
  const isOnce = timedLaunches(before) === 1 && timedLaunches(after) === 1;
  // Spelt out, since V8 gives an object that was spread together twice the room.
  return {
    name: isGroup(pair) ? label.label : ((before[0] ?? after[0])?.name ?? label.label),
    label: label.label,
    id: label.id,
    per: change.per,
    regression: change.regression,
    ratio: change.ratio,
    interval: change.interval,
    isTooNoisy: change.isTooNoisy,
    clock: change.clock,
    longLaunch: change.longLaunch,
    basis: change.basis,
    bound: change.bound,
    runsNeeded: change.runsNeeded,
    baseline: change.baseline,
    candidate: change.candidate,
    verdict: lone ?? change.verdict,
    reason: lone ? null : change.reason,
    renamed: pair.renamed,
    predictedGain: lone ? null : (shape?.cause?.gain ?? null),
    measuredGain: change.ratio === null || change.reason === "not-comparable" ? null : 1 - change.ratio,
    keys: each((kernels) => kernels.map(({ key }) => key)),
    members: each((kernels) => kernels.map((kernel) => kernel.label)),
    launches: each(launchCount),
    summedNs,
    launchNs: isOnce ? summedNs : each((kernels) => meanLaunchNs(kernels, isGroup(pair))),
    before: shape,
    after: isShown ? shapeOf(after, before) : null,
    deltas: compact(isShown ? deltasOf(before, after) : []),
  };
}
