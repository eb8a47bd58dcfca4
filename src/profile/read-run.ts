import { Catalog, type Extras } from "../input/catalog.js";
import { type CaptureFacts, readLaunches, type Source } from "../input/read-launches.js";
import type { DecimalMark } from "../input/text/numbers.js";
import type { Kernel } from "../model/kernel.js";
import { distinct, present, sum } from "../support/collections.js";
import { type RangeTime, RunTally } from "./run-tally.js";

/** One capture file: one execution of the program. */
export interface Run extends CaptureFacts {
  file: string;
  kernels: Kernel[];
  ranges: RangeTime[];
  processes: string[];
  devices: number;
  /** Every metric label in the file, read or not. */
  labels: string[];
  fingerprint: number;
  conditions: Conditions;
}

export interface ReadOptions {
  decimal?: DecimalMark | undefined;
  extras?: Extras | undefined;
}

export async function readRun(source: Source, { decimal, extras = [] }: ReadOptions = {}): Promise<Run> {
  const catalog = new Catalog(extras);
  const tally = new RunTally(catalog.series);
  const facts = await readLaunches(source, catalog, decimal, (launch) => tally.add(launch));
  const kernels = tally.kernels.map((kernel) => kernel.finish(catalog.series));
  return {
    ...facts,
    file: source.name,
    passes: facts.passes ?? kernels[0]?.metrics.passes ?? null,
    notices: [...facts.notices, ...tally.notices()],
    kernels,
    ranges: [...tally.ranges.values()],
    processes: [...tally.processes],
    devices: tally.devices.size,
    labels: [...catalog.labels],
    fingerprint: tally.fingerprint,
    conditions: conditionsOf(facts, kernels),
  };
}

export function totalNs(kernels: readonly { totalNs: number | null }[]): number | null {
  const times = present(kernels.map((kernel) => kernel.totalNs));
  return times.length > 0 ? sum(times) : null;
}

export function launchCount(kernels: readonly { launches: number }[]): number {
  return sum(kernels.map(({ launches }) => launches));
}

/** Whether two files hold one execution: a copy, or two exports of one report. */
export function isSameRun(a: Run, b: Run): boolean {
  if (
    a.fingerprint !== b.fingerprint ||
    a.processes.join() !== b.processes.join() ||
    a.kernels.length !== b.kernels.length
  )
    return false;
  return a.kernels.every((kernel, at) => {
    const other = b.kernels[at];
    const rounding = Math.max(kernel.stepNs, other?.stepNs ?? 0) * kernel.launches;
    return other?.name === kernel.name && Math.abs((kernel.totalNs ?? 0) - (other.totalNs ?? 0)) <= rounding;
  });
}

/** What must not differ between runs whose times are pooled or compared. Null is unknown. */
function conditionsOf({ tool, settings }: CaptureFacts, kernels: Kernel[]): Conditions {
  const all = (values: (string | number | null | undefined)[]): string | null =>
    distinct(present(values)).sort().join(" and ") || null;
  const cc = all(kernels.map((kernel) => kernel.cc));
  // With several GPUs in a file, what is known of one must not stand for all.
  const ofEach = (values: (string | number | null | undefined)[]): string | null =>
    cc?.includes(" and ") && values.some((value) => !value) ? null : all(values);
  return {
    tool,
    gpu: ofEach(kernels.map(({ gpu }) => gpu)),
    cc,
    sms: ofEach(kernels.map(({ metrics }) => metrics.sms)),
    ...settings,
  };
}

export type Conditions = Record<
  "tool" | "gpu" | "cc" | "sms" | "clockControl" | "cacheControl" | "replayMode",
  string | null
>;
