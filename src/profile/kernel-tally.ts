import { METRIC_IDS, METRICS, type Metrics } from "../gpu/metrics.js";
import type { Kernel, Measure } from "../model/kernel.js";
import type { Identity, Launch, MetricSlot, NcuAdvice } from "../model/launch.js";

// Five numbers for each slot, side by side in one array.
const [SUM, COUNT, TIMED_SUM, TIME, ONLY_VALUE, WIDTH] = [0, 1, 2, 3, 4, 5];
const ADDITIVE = new Set(["time", "bytes", "count"]);
const RESOURCES = new Set(
  [METRICS.registers, METRICS.staticShared, METRICS.dynamicShared].flatMap(({ names }) => names),
);

export interface Timing {
  /** Of one launch; undefined when unknown. */
  ns: number | undefined;
  shortest: number | undefined;
  longest: number | undefined;
}

/** Running totals for one kernel, so that memory follows the kernels and not the launches. */
export class KernelTally {
  readonly followers = new Map<KernelTally, number>();
  private launches = 0;
  private failed = 0;
  private timed = 0;
  private totalNs = 0;
  private minNs = Number.POSITIVE_INFINITY;
  private maxNs = 0;
  private stepNs = 0;
  private hasRules = false;
  private advice: NcuAdvice | null = null;
  private sums = new Float64Array(0);

  constructor(
    readonly key: string,
    readonly identity: Identity,
  ) {}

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
      this.timed += count;
      this.totalNs += ns * count;
      this.minNs = Math.min(this.minNs, shortest ?? ns);
      this.maxNs = Math.max(this.maxNs, longest ?? ns);
      this.stepNs = Math.max(this.stepNs, launch.durationStep);
    }
    this.addValues(launch.values, count, (ns ?? 0) * count);
  }

  finish(slots: MetricSlot[]): Kernel {
    const measures = slots.flatMap((one) => this.measure(one));
    const metrics = toMetrics(measures);
    const { name, grid, block, cc, gpu } = this.identity;
    const whole = (size: number | undefined): number[] | null => (size === undefined ? null : [Math.round(size)]);
    const attribute = metrics.ccMajor === undefined ? null : `${metrics.ccMajor}.${metrics.ccMinor ?? 0}`;
    const isTimed = this.timed > 0;
    return {
      key: this.key,
      name,
      grid: grid ?? whole(metrics.blocks),
      block: block ?? whole(metrics.threads),
      cc: cc || attribute,
      gpu: gpu || null,
      launches: this.launches,
      failed: this.failed,
      timed: this.timed,
      // Picoseconds are below any profiler's resolution, and only carry the error of unit conversion.
      totalNs: isTimed ? Math.round(this.totalNs * 1000) / 1000 : null,
      minNs: isTimed ? this.minNs : null,
      maxNs: isTimed ? this.maxNs : null,
      stepNs: this.stepNs,
      metrics,
      measures,
      steadyResources: slots.every(
        ({ name, slot }) => !RESOURCES.has(name) || !Number.isNaN(this.sums[slot * WIDTH + ONLY_VALUE]),
      ),
      hasRules: this.hasRules,
      ncuAdvice: this.advice,
      followers: new Map([...this.followers].map(([tally, count]) => [tally.key, count])),
    };
  }

  private addValues(values: Launch["values"], count: number, time: number): void {
    if (this.sums.length < values.length * WIDTH) {
      const grown = new Float64Array(values.length * WIDTH);
      grown.set(this.sums);
      this.sums = grown;
    }
    const { sums } = this;
    for (let slot = 0, at = 0; slot < values.length; slot++, at += WIDTH) {
      const value = values[slot];
      if (value === undefined) continue;
      sums[at + ONLY_VALUE] = sums[at + COUNT] === 0 || sums[at + ONLY_VALUE] === value ? value : Number.NaN;
      (sums[at + SUM] as number) += value * count;
      (sums[at + COUNT] as number) += count;
      (sums[at + TIMED_SUM] as number) += value * time;
      (sums[at + TIME] as number) += time;
    }
  }

  /** Counts are averaged per launch. Percentages and rates are weighted by duration, as the time is spent. */
  private measure({ name, slot, kind, unit, spellings, ambiguous }: MetricSlot): Measure[] {
    const [sum = 0, count = 0, timedSum = 0, time = 0, only = 0] = this.sums.subarray(slot * WIDTH, (slot + 1) * WIDTH);
    if (count === 0 || ambiguous) return [];
    const average = ADDITIVE.has(kind) || time === 0 ? sum / count : timedSum / time;
    return [{ name, spellings, kind, unit, value: Number.isNaN(only) ? average : only }];
  }
}

export function toMetrics(measures: Measure[]): Metrics {
  const byName = new Map(measures.map(({ name, value }) => [name, value]));
  const metrics: Metrics = {};
  for (const id of METRIC_IDS) {
    const name = METRICS[id].names.find((candidate) => byName.has(candidate));
    if (name !== undefined) metrics[id] = byName.get(name) as number;
  }
  return metrics;
}
