import { METRIC_IDS, METRICS, type Metrics } from "../gpu/metrics.js";
import type { Measure } from "../model/kernel.js";
import type { MetricSlot } from "../model/launch.js";
import { groupBy } from "../support/collections.js";

const MOST_POOLED = 256;

/** What tells whether two runs of a kernel did the same work at the same clock. */
const FOR_VERDICTS = new Set(
  [METRICS.cycles, METRICS.clock, METRICS.dram, METRICS.registers, METRICS.blocks, METRICS.threads].flatMap(
    ({ names }) => names,
  ),
);

export function forVerdicts({ cycles, clock, dram, registers }: Metrics): Metrics {
  const kept = Object.entries({ ...(cycles ? { cycles } : { clock }), dram, registers });
  return Object.fromEntries(kept.filter(([, value]) => value !== undefined));
}

/** Kernels share their equal measures, and most are equal: zeros, launch settings and the GPU's constants. */
export class MeasurePool {
  private readonly known: Map<number, Measure>[];

  /** Those that a minor kernel keeps. */
  readonly verdictSlots: MetricSlot[];

  constructor(readonly slots: MetricSlot[]) {
    this.verdictSlots = slots.filter(({ name }) => FOR_VERDICTS.has(name));
    this.known = slots.map(() => new Map());
  }

  measure({ name, slot, spellings, kind, unit }: MetricSlot, value: number): Measure {
    const known = this.known[slot] as Map<number, Measure>;
    const measure = known.get(value) ?? { name, spellings, kind, unit, value };
    if (known.size < MOST_POOLED) known.set(value, measure);
    return measure;
  }
}

/** The metrics that each of ncu's names can stand for. A lower rank is a more exact name. */
const USES = groupBy(
  METRIC_IDS.flatMap((id, order) => METRICS[id].names.map((name, rank) => ({ id, order, name, rank }))),
  ({ name }) => name,
);

export function toMetrics(measures: Measure[]): Metrics {
  const uses = measures.flatMap(({ name, value }) => USES.get(name)?.map((use) => ({ use, value })) ?? []);
  // Of two entries for one metric, the later one stays.
  uses.sort(
    (a, b) =>
      a.use.order - b.use.order || (METRICS[a.use.id].takesLargest ? a.value - b.value : b.use.rank - a.use.rank),
  );
  const entries = uses.map(({ use, value }) => [use.id, value]);
  // Set one by one, the keys would make V8 keep each object as a hash table, at several times the size.
  return Object.fromEntries(entries);
}
