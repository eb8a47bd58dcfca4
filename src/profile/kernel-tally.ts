import { METRICS } from "../gpu/metrics.js";
import type { Configuration } from "../identity/autotuning.js";
import { wholeOf } from "../identity/identify.js";
import type { Kernel, KernelId } from "../model/kernel.js";
import type { Identity, Launch, MetricSlot, NcuAdvice } from "../model/launch.js";
import type { Setting } from "../model/setting.js";
import { compact, sum } from "../support/collections.js";
import { forVerdicts, type MeasurePool, toMetrics } from "./measures.js";

// Five numbers for each slot, side by side in one array.
const [SUM, COUNT, TIMED_SUM, TIME, ONLY_VALUE, WIDTH] = [0, 1, 2, 3, 4, 5];
const NO_SUMS = new Float64Array(0);
const NO_FOLLOWERS = new Map<KernelId, number>();
const MOST_FOLLOWERS = 16;
const ADDITIVE = new Set(["time", "bytes", "count"]);
const OF_ONE_LAUNCH = /^launch__(?!sm_count)|^sm__maximum_warps/;
const RESOURCES = new Set(
  [METRICS.registers, METRICS.staticShared, METRICS.dynamicShared].flatMap(({ names }) => names),
);

/** With NaN for what is missing, V8 keeps the numbers in the array itself, in a third of the room. */
function unboxed(values: Launch["values"]): number[] {
  const numbers = new Array<number>(values.length).fill(Number.NaN);
  for (let slot = 0; slot < values.length; slot++) numbers[slot] = values[slot] ?? Number.NaN;
  return numbers;
}

export interface Timing {
  /** Of one launch; undefined when unknown. */
  ns: number | undefined;
  shortest: number | undefined;
  longest: number | undefined;
}

/** What may differ between launches of one name and shape. A capture that lacks one of these has 0. */
export interface Variation {
  registers: number;
  sharedBytes: number;
  operations: number;
}

/** Running totals for one kernel, so that memory follows the kernels and not the launches. */
export class KernelTally {
  /** The kernels whose rows lately came after this one's. */
  usualNext: KernelTally[] | undefined;
  /** Another tally of the same key, whose launches have another variation. */
  sibling: KernelTally | undefined;
  private followers: Map<KernelId, number> | undefined;
  private launches = 0;
  private failed = 0;
  private timed = 0;
  totalNs = 0;
  private minNs = Number.POSITIVE_INFINITY;
  private maxNs = 0;
  private peaksLater = false;
  private stepNs = 0;
  private hasRules = false;
  private advice: NcuAdvice | null = null;
  /** Many kernels have one launch, whose values take a fifth of the room that sums do. */
  private only: { values: Launch["values"]; count: number; time: number } | null = null;
  private sums = NO_SUMS;

  constructor(
    readonly number: number,
    readonly key: KernelId,
    readonly identity: Identity,
    readonly setting: Setting | null,
    readonly variation: Variation,
  ) {}

  get configuration(): Configuration {
    const { identity, variation, timed, totalNs } = this;
    const compiledAs = `${identity.block} ${variation.registers} ${variation.sharedBytes}`;
    return { name: identity.name, grid: identity.grid, compiledAs, meanNs: timed > 0 ? totalNs / timed : null };
  }

  add(launch: Launch, { ns, shortest, longest }: Timing): void {
    const { count } = launch.identity;
    this.launches += count;
    if (launch.failed) {
      this.failed += count;
      return;
    }
    this.hasRules ||= launch.hasRules;
    if (ns === undefined || ns >= this.maxNs) this.advice = launch.advice;
    if (ns !== undefined) {
      if (ns > this.maxNs) this.peaksLater = this.timed > 0;
      this.timed += count;
      this.totalNs += ns * count;
      this.minNs = Math.min(this.minNs, shortest ?? ns);
      this.maxNs = Math.max(this.maxNs, longest ?? ns);
      this.stepNs = Math.max(this.stepNs, launch.durationStep);
    }
    const time = (ns ?? 0) * count;
    if (this.only) this.addValues(this.only.values, this.only.count, this.only.time);
    this.only = this.launches - this.failed === count ? { values: unboxed(launch.values), count, time } : null;
    if (!this.only) this.addValues(launch.values, count, time);
  }

  /** Forgets all times but these, of its launches outside autotuning. Its counters are of the same work in any case. */
  keepOnly(times: number[]): void {
    const known = times.filter((ns) => ns > 0);
    [this.launches, this.failed, this.timed, this.totalNs] = [times.length, 0, known.length, sum(known)];
    this.minNs = known.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
    this.maxNs = known.reduce((a, b) => Math.max(a, b), 0);
    this.peaksLater = this.maxNs > (known[0] ?? 0);
  }

  /** Takes over the launches of another variation, or of a setting that turned out not to be one. */
  absorb(other: KernelTally): void {
    this.launches += other.launches;
    this.failed += other.failed;
    this.timed += other.timed;
    this.totalNs += other.totalNs;
    if (other.maxNs >= this.maxNs) this.advice = other.advice;
    this.minNs = Math.min(this.minNs, other.minNs);
    if (other.maxNs > this.maxNs) this.peaksLater = other.peaksLater;
    this.maxNs = Math.max(this.maxNs, other.maxNs);
    this.stepNs = Math.max(this.stepNs, other.stepNs);
    this.hasRules ||= other.hasRules;
    if (other.only) this.addValues(other.only.values, other.only.count, other.only.time);
    this.makeRoom(other.sums.length);
    const { sums } = this;
    for (let at = 0; at < other.sums.length; at += WIDTH) {
      if (other.sums[at + COUNT] === 0) continue;
      this.noteValue(at, other.sums[at + ONLY_VALUE] as number);
      for (const part of [SUM, COUNT, TIMED_SUM, TIME]) (sums[at + part] as number) += other.sums[at + part] as number;
    }
  }

  addFollower(key: KernelId): void {
    this.followers ??= new Map();
    const count = this.followers.get(key) ?? 0;
    if (count > 0 || this.followers.size < MOST_FOLLOWERS) this.followers.set(key, count + 1);
  }

  finish(pool: MeasurePool, isMinor = false): Kernel {
    const slots = isMinor ? pool.verdictSlots : pool.slots;
    const { name, grid, block, cc, gpu } = this.identity;
    // A whole graph is given the launch settings of one of its kernels.
    const isKernel = wholeOf(name) === null;
    const measures = slots.flatMap((slot) => {
      const value = slot.ambiguous || (!isKernel && OF_ONE_LAUNCH.test(slot.name)) ? undefined : this.average(slot);
      return value === undefined ? [] : [pool.measure(slot, value)];
    });
    const metrics = toMetrics(measures);
    const whole = (size: number | undefined): number[] | null => (size === undefined ? null : [Math.round(size)]);
    const attribute = metrics.ccMajor === undefined ? null : `${metrics.ccMajor}.${metrics.ccMinor ?? 0}`;
    const isTimed = this.timed > 0;
    return {
      key: this.key,
      name,
      grid: isKernel ? (grid ?? whole(metrics.blocks)) : null,
      block: isKernel ? (block ?? whole(metrics.threads)) : null,
      cc: cc || attribute,
      gpu: gpu || null,
      setting: this.setting,
      launches: this.launches,
      failed: this.failed,
      timed: this.timed,
      // Picoseconds are below any profiler's resolution, and only carry the error of unit conversion.
      totalNs: isTimed ? Math.round(this.totalNs * 1000) / 1000 : null,
      minNs: isTimed ? this.minNs : null,
      maxNs: isTimed ? this.maxNs : null,
      stepNs: this.stepNs,
      metrics: isMinor ? forVerdicts(metrics) : metrics,
      measures: compact(isMinor ? [] : measures),
      steadyResources: slots.every(
        ({ name, slot }) => !RESOURCES.has(name) || !Number.isNaN(this.sums[slot * WIDTH + ONLY_VALUE]),
      ),
      hasRules: this.hasRules,
      ncuAdvice: this.advice,
      followers: this.followers ?? NO_FOLLOWERS,
      ...(this.peaksLater && { peaksLater: true }),
      ...(isMinor && { isMinor }),
    };
  }

  private makeRoom(length: number): void {
    if (this.sums.length >= length) return;
    const grown = new Float64Array(length);
    grown.set(this.sums);
    this.sums = grown;
  }

  private noteValue(at: number, value: number): void {
    const { sums } = this;
    sums[at + ONLY_VALUE] = sums[at + COUNT] === 0 || sums[at + ONLY_VALUE] === value ? value : Number.NaN;
  }

  private addValues(values: Launch["values"], count: number, time: number): void {
    this.makeRoom(values.length * WIDTH);
    const { sums } = this;
    for (let slot = 0, at = 0; slot < values.length; slot++, at += WIDTH) {
      const value = values[slot];
      if (value === undefined || Number.isNaN(value)) continue;
      this.noteValue(at, value);
      (sums[at + SUM] as number) += value * count;
      (sums[at + COUNT] as number) += count;
      (sums[at + TIMED_SUM] as number) += value * time;
      (sums[at + TIME] as number) += time;
    }
  }

  /** Counts are averaged per launch. Percentages and rates are weighted by duration, as the time is spent. */
  private average({ slot, kind }: MetricSlot): number | undefined {
    if (this.only) return Number.isNaN(this.only.values[slot]) ? undefined : this.only.values[slot];
    const [total = 0, count = 0, timedSum = 0, time = 0, only = 0] = this.sums.subarray(
      slot * WIDTH,
      (slot + 1) * WIDTH,
    );
    if (count === 0) return undefined;
    if (!Number.isNaN(only)) return only;
    return ADDITIVE.has(kind) || time === 0 ? total / count : timedSum / time;
  }
}
