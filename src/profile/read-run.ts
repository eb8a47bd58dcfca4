import { Catalog, type Extras } from "../input/catalog.js";
import { readLaunches, type Source } from "../input/read-launches.js";
import type { DecimalMark } from "../input/text/numbers.js";
import type { Kernel } from "../model/kernel.js";
import type { CaptureFacts, Conditions, Run } from "../model/run.js";
import { joinedValues } from "./conditions.js";
import { RunTally } from "./run-tally.js";

export interface ReadOptions {
  decimal?: DecimalMark | undefined;
  extras?: Extras | undefined;
}

export async function readRun(
  source: Source,
  { decimal, extras = [] }: ReadOptions = {},
  read = readLaunches,
): Promise<Run> {
  const catalog = new Catalog(extras);
  const tally = new RunTally(catalog.metrics);
  const facts = await read(source, catalog, decimal, (launch) => tally.add(launch));
  const workload = tally.finish();
  const { kernels } = workload;
  return {
    ...facts,
    ...workload,
    file: source.name,
    passes: facts.passes ?? kernels[0]?.metrics.passes ?? null,
    notices: [...facts.notices, ...tally.notices(source.name), ...workload.notices],
    processes: [...tally.processes],
    devices: tally.devices.size,
    labels: [...catalog.labels],
    fingerprint: tally.fingerprint,
    conditions: conditionsOf(facts, kernels),
  };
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

function conditionsOf({ tool, settings }: CaptureFacts, kernels: Kernel[]): Conditions {
  const all = (values: (string | number | null | undefined)[]): string | null => joinedValues(values.toSorted());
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
