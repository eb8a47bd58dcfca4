// The samples of a state share one process, so a file is one run.
import type { Benchmark } from "../../model/benchmark.js";
import { distinct, present } from "../../support/collections.js";
import { amountOf, type Fields, fieldsOf, itemsOf, NS_IN_SECOND, textOf } from "./json.js";
import type { Contents } from "./read-benchmarks.js";
import { NO_TIME, summarised } from "./summarised.js";

/** The ways that a state is timed, best first. A cold time is of one launch on its own, after the L2 cache is flushed. */
const TIMINGS = [
  { time: "nv/cold/time/gpu", count: "nv/cold/sample_size", method: undefined },
  { time: "nv/batch/time/gpu", count: "nv/batch/sample_size", method: "in batches" },
  { time: "nv/cpu_only/time/cpu", count: "nv/cpu_only/sample_size", method: "on the CPU" },
];

/** Before 2022, summaries had names and no tags. */
const TAGS: Record<string, string> = {
  "Average GPU Time (Cold)": "nv/cold/time/gpu/mean",
  "Number of Samples (Cold)": "nv/cold/sample_size",
  "Average GPU Time (Batch)": "nv/batch/time/gpu/mean",
  "Number of Samples (Batch)": "nv/batch/sample_size",
  "Element Throughput": "nv/cold/bw/item_rate",
  "Average Global Memory Throughput": "nv/cold/bw/global/bytes_per_second",
};

/** A state has dozens of summaries, of which few are read. */
function summaryValue(summaries: Fields[], wanted: string): unknown {
  const found = summaries.findLast(({ tag, name }) => (tag ?? TAGS[String(name)]) === wanted);
  return found && (itemsOf(found.data).find(({ name }) => name === "value") ?? fieldsOf(found.value)).value;
}

function stateOf(state: Fields): Omit<Benchmark, "name" | "device"> {
  // A float axis is written with 17 digits.
  const axes = itemsOf(state.axis_values).map(({ name, type, value }) => [
    String(name),
    String(type === "float64" ? Number(Number(value).toPrecision(12)) : value),
  ]);
  const setting = axes.length > 0 ? Object.fromEntries(axes) : undefined;
  if (state.is_skipped) {
    const reason = textOf(state.skip_reason) ?? null;
    // nvbench also skips a state that throws.
    return {
      setting,
      runsNs: [],
      problem: { kind: reason?.startsWith("Unexpected error") ? "failed" : "skipped", reason },
    };
  }
  const summaries = itemsOf(state.summaries);
  const valueFor = (tag: string): unknown => summaryValue(summaries, tag);
  const timing = TIMINGS.find(({ time }) => amountOf(valueFor(`${time}/mean`)));
  if (!timing) return { setting, ...NO_TIME };
  // The mean is the one figure that every version has.
  const [mean, min, max] = ["mean", "min", "max"].map((statistic) => valueFor(`${timing.time}/${statistic}`));
  const rate = (name: string): number | undefined =>
    amountOf(valueFor(`nv/cold/bw/${name}`) ?? valueFor(`nv/cpu_only/bw/${name}`));
  return {
    setting,
    ...summarised({ mean, min, max }, valueFor(timing.count), NS_IN_SECOND),
    method: timing.method,
    bytesPerSecond: rate("global/bytes_per_second"),
    itemsPerSecond: rate("item_rate"),
  };
}

export function nvbench({ devices, benchmarks }: Fields): Contents {
  const states = itemsOf(benchmarks).flatMap(({ name, states }) => itemsOf(states).map((state) => ({ name, state })));
  // The file lists every GPU of the machine, used or not.
  const ids = new Set(states.map(({ state }) => state.device));
  const used = itemsOf(devices).filter(({ id }) => ids.has(id));
  const hasTwin = (name: unknown): boolean => used.filter((other) => other.name === name).length > 1;
  const labels = new Map(used.map(({ id, name }) => [id, hasTwin(name) ? `${name} #${id}` : textOf(name)]));
  return {
    form: "nvbench",
    hardware: distinct(present(used.map(({ name }) => textOf(name)))),
    hosts: [],
    benchmarks: states.map(({ name, state }) => ({
      name: textOf(name) ?? "",
      device: labels.get(state.device),
      ...stateOf(state),
    })),
  };
}
