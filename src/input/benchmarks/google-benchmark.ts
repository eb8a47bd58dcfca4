// Repetitions share one process, so a file is one run, and they are its samples.

import { parseUnit } from "../../gpu/units.js";
import type { Benchmark } from "../../model/benchmark.js";
import { groupBy, present } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { median } from "../../support/outliers.js";
import { amountOf, type Fields, fieldsOf, itemsOf, textOf } from "./json.js";
import type { Contents } from "./read-benchmarks.js";
import { summarised } from "./summarised.js";

/** A row, with the benchmark that it belongs to and the statistic that it is, if any. */
type Row = { fields: Fields; name: string; aggregate: string | undefined };

const SUFFIX = /^(.*)_([^_/]+)$/s;
/** These parts of a name say how long it was timed, and not what. */
const TIMING_OPTION = /\/(?:min_time|min_warmup_time|iterations|repeats):[\d.]+(?=\/|$)/g;
/** Any other number in a row is a counter of the benchmark's own. */
const OWN_FIELD =
  /^(?:\w+_index|repetitions|threads|iterations|(?:real|cpu)_time|(?:bytes|items)_per_second|complexity_n)$/;

/** Before version 1.5, only its name marks a statistic, and `_stddev` comes with every set of them. */
function rowOf(fields: Fields, names: Set<unknown>): Row {
  const name = textOf(fields.name) ?? "";
  const [, stem = "", suffix] = SUFFIX.exec(name) ?? [];
  const isStatistic = fields.run_type
    ? "aggregate_name" in fields || fields.run_type === "aggregate"
    : names.has(`${stem}_stddev`) &&
      !names.has(`${name}_stddev`) &&
      /^(?:mean|median|stddev|cv|min|max)$/.test(suffix ?? "");
  if (!isStatistic) return { fields, name, aggregate: undefined };
  return { fields, name: textOf(fields.run_name) ?? stem, aggregate: textOf(fields.aggregate_name) ?? suffix };
}

function nsOf({ fields: { real_time, time_unit = "ns" }, name }: Row): number | undefined {
  const unit = parseUnit(String(time_unit));
  if (unit?.kind !== "time")
    throw new InputError(`${name} has the time_unit "${time_unit}", which is none of ns, us, ms and s`);
  return amountOf(real_time, unit.scale);
}

/** Unless a benchmark asks for another clock, its rates are per second of CPU time, which leaves out a wait for the GPU. */
function perRealSecond({ fields, name }: Row, key: string): number | undefined {
  const [cpu, real] = [amountOf(fields.cpu_time), amountOf(fields.real_time)];
  return amountOf(fields[key], cpu && real && !/\/(?:real|manual)_time\b/.test(name) ? cpu / real : 1);
}

function countersOf(rows: Row[]): Benchmark["counters"] {
  const values = rows.flatMap(({ fields }) =>
    Object.entries(fields).filter(([key, value]) => typeof value === "number" && !OWN_FIELD.test(key)),
  );
  return Object.fromEntries(
    [...groupBy(values, ([key]) => key)].map(([key, same]) => [key, median(same.map(([, value]) => Number(value)))]),
  );
}

function benchmarkOf(name: string, rows: Row[]): Benchmark {
  const stopped = rows.find(({ fields }) => fields.error_occurred || fields.skipped)?.fields;
  if (stopped) {
    const reason = textOf(stopped.error_message ?? stopped.skip_message) ?? null;
    return { name, runsNs: [], problem: { kind: stopped.skipped ? "skipped" : "failed", reason } };
  }
  const repetitions = rows.filter(({ aggregate }) => !aggregate);
  const statistic = (wanted: string): Row[] => rows.filter(({ aggregate }) => aggregate === wanted);
  const stated = [repetitions, statistic("median"), statistic("mean")].find(({ length }) => length > 0) ?? [];
  const rate = (key: string): number | undefined =>
    amountOf(median(present(stated.map((row) => perRealSecond(row, key)))));
  const times = present(repetitions.map(nsOf));
  const [first] = stated;
  const aggregates = Object.fromEntries(
    ["median", "mean", "min", "max"].map((key) => [key, statistic(key).map(nsOf)[0]]),
  );
  const time =
    times.length > 1
      ? summarised({ median: median(times), min: Math.min(...times), max: Math.max(...times) }, times.length, 1)
      : times.length === 1
        ? summarised({ mean: times[0] }, first?.fields.iterations, 1)
        : summarised(aggregates, first?.fields.repetitions, 1);
  return {
    name,
    ...time,
    bytesPerSecond: rate("bytes_per_second"),
    itemsPerSecond: rate("items_per_second"),
    counters: countersOf(stated),
  };
}

export function googleBenchmark({ context, benchmarks }: Fields): Contents {
  const { host_name, num_cpus } = fieldsOf(context);
  // A fit of complexity is no time.
  const timed = itemsOf(benchmarks).filter(({ name }) => !/_(?:BigO|RMS)$/.test(String(name)));
  const names = new Set(timed.map(({ name }) => name));
  const rows = timed.map((fields) => rowOf(fields, names));
  const cpus = amountOf(num_cpus);
  return {
    form: "Google Benchmark",
    // The clock that it gives is that of the moment, and would make one machine look like two.
    hardware: cpus ? [`${cpus} CPU${cpus > 1 ? "s" : ""}`] : [],
    hosts: present([textOf(host_name)]),
    benchmarks: [...groupBy(rows, ({ name, fields }) => `${name}\n${fields.family_index}`).values()].map((same) =>
      benchmarkOf(same[0].name.replace(TIMING_OPTION, ""), same),
    ),
  };
}
