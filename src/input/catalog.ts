import { knownAs, nameOf } from "../gpu/metric-names.js";
import { METRICS, type MetricId } from "../gpu/metrics.js";
import { parseUnit, suits } from "../gpu/units.js";
import type { MetricSlot } from "../model/launch.js";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { fold, interned } from "../support/text.js";
import { LIMITS } from "./limits.js";

/** A metric as one label and unit print it. */
export interface Column {
  metric: MetricSlot;
  scale: number;
  /** Set for a metric of the metric table. */
  id: MetricId | null;
  /** A unit we cannot read. It matters only once a number comes with it. */
  badUnit: string | null;
  /** Its unit has no fractions, so `4,064` shows how the file groups digits. */
  whole: boolean;
  /** Measured, unlike the launch's settings, which are known even when it fails. */
  isCounter: boolean;
}

interface Lookup {
  label: string;
  unit: string;
  column: Column | null;
  /** Launches list their metrics in one order, so this is usually asked for next. */
  next: Lookup | null;
}

/** Metrics beyond the metric table to keep, by name or label. */
export type Extras = readonly string[] | "all";

/** Its name until 2019, when metrics gained a roll-up such as `.sum`. */
export const OLD_DURATION = "gpu__time_duration";

const LABEL_AND_NAME = /^(.*\S)\s+\(([\w.:]+_[\w.:]+)\)$/;

/** Maps a capture's labels and units onto the metric table, and says which are worth reading. */
export class Catalog {
  readonly metrics: MetricSlot[] = [];
  /** Every metric label seen, read or not. */
  readonly labels = new Set<string>();
  private readonly byName = new Map<string, MetricSlot>();
  private readonly columns = new Map<string, Map<string, Lookup>>();
  private previous: Lookup = { label: "", unit: "", column: null, next: null };
  private readonly extras: Set<string> | "all";
  private size = 0;

  constructor(extras: Extras) {
    this.extras = extras === "all" ? extras : new Set(extras.map(fold));
  }

  /** Null for a metric that nobody asked for. */
  column(label: string, unit: string): Column | null {
    let lookup = this.previous.next;
    if (lookup === null || lookup.label !== label || lookup.unit !== unit) {
      lookup = this.columns.get(label)?.get(unit) ?? this.addLookup(label, unit);
      this.previous.next = lookup;
    }
    this.previous = lookup;
    return lookup.column;
  }

  /** The column for a figure that a form gives under a name of its own. */
  columnFor(id: MetricId, unit: string): Column | null {
    const label = nameOf(id);
    return (this.columns.get(label)?.get(unit) ?? this.addLookup(label, unit)).column;
  }

  private addLookup(given: string, givenUnit: string): Lookup {
    const [label, unit] = [interned(given), interned(givenUnit)];
    if (++this.size > LIMITS.metricNames || label.length + unit.length > 1000) {
      throw new InputError(`over the limit of ${LIMITS.metricNames} metric names, or 1000 characters for one`);
    }
    const lookup = { label, unit, column: this.resolve(label.trim(), unit.trim()), next: null };
    remember(this.columns, label, () => new Map()).set(unit, lookup);
    return lookup;
  }

  private resolve(printed: string, unitText: string): Column | null {
    const [, label = printed, name = printed] = (printed.endsWith(")") && LABEL_AND_NAME.exec(printed)) || [];
    const spellings = (label === name ? [name] : [name, label, printed]).map(fold);
    const candidates = knownAs(name === OLD_DURATION ? nameOf("duration") : name);
    const { extras } = this;
    this.labels.add(name);
    if (candidates.length === 0 && extras !== "all" && !spellings.some((spelling) => extras.has(spelling))) return null;

    const unit = parseUnit(unitText === "" && /\bpct|_pct$/.test(name) ? "%" : unitText);
    const match = candidates.find(({ id }) => unit && suits(METRICS[id].kind, unit));
    const known = match ?? candidates[0];
    const kind = known ? METRICS[known.id].kind : (unit?.kind ?? "ratio");
    // Values in a unit we cannot convert must not be averaged with values in another.
    const metric = this.slotNamed(known?.name ?? name, kind, known || unit ? "" : unitText);
    for (const spelling of spellings) metric.spellings.add(spelling);
    const scale = unit?.scale ?? 1;
    const whole = known !== undefined && scale === 1 && ["time", "bytes", "count"].includes(kind);
    const isCounter = known !== undefined && !["LaunchStats", "Occupancy"].includes(METRICS[known.id].section ?? "");
    return { metric, scale, id: known?.id ?? null, badUnit: known && !match ? unitText : null, whole, isCounter };
  }

  private slotNamed(name: string, kind: MetricSlot["kind"], unit: string): MetricSlot {
    let metric = this.byName.get(name);
    if (!metric) {
      metric = { name, slot: this.metrics.length, kind, unit, spellings: new Set(), ambiguous: false };
      this.byName.set(name, metric);
      this.metrics.push(metric);
    }
    metric.ambiguous ||= metric.kind !== kind || metric.unit !== unit;
    return metric;
  }
}
