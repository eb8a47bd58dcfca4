// How traces enter a study. The analysis itself is in timeline/, which is loaded only when there is one.
import type { TimedSeries } from "../compare/timed-series.js";
import { isTrace, type Run } from "../model/run.js";
import type { Series } from "../model/series.js";
import { type DeviceTime, type KernelTime, paceSetter, type StepSplit, type Timeline } from "../model/timeline.js";
import { type Capture, isRun } from "../profile/read-capture.js";
import { distinct, distinctBy, groupBy, mean, present, rankBy } from "../support/collections.js";

export const launchOf = ({
  name,
  grid,
  block,
}: Pick<KernelTime | Run["kernels"][number], "name" | "grid" | "block">): string => [name, grid, block].join("\n");

/** Enough to be worth a mention. */
export const hasStartUp = ({ steps }: Timeline): boolean => steps.startUpNs > steps.meanNs / 2;

/** A trace's events give way to what they say, since they may take gigabytes. Other captures stay as they are. */
export async function withTimeline(capture: Capture): Promise<Capture> {
  if (!isRun(capture) || !capture.trace) return capture;
  const { trace, ...run } = capture;
  const timeline = (await import("../timeline/timeline.js")).timelineOf(trace);
  const operators = new Map(timeline.kernelTimes.map((kernel) => [launchOf(kernel), kernel.operator]));
  const kernels = run.kernels.map((kernel) => ({ ...kernel, operator: operators.get(launchOf(kernel)) ?? undefined }));
  // A run's GPU is that of its kernels, and a trace of whole graphs has none.
  const gpu = kernels.length === 0 && trace.gpus.find(({ device }) => device === timeline.device);
  const own = gpu && { gpu: gpu.name || null, cc: gpu.cc || null, sms: gpu.sms?.toString() ?? null };
  // The order of the launches only suggests a start-up, such as the forward pass of a lone step. The steps settle it.
  const notices = run.notices.filter(({ id }) => id !== "start-up" || hasStartUp(timeline));
  return { ...run, kernels, timeline, notices, conditions: { ...run.conditions, ...own } };
}

/** The ranks of one job are one run. The one that the others wait for stands for it, or else the lowest. */
export function ofLeadingRank(traces: Run[]): Run[] {
  const ranks = [...groupBy(traces, ({ timeline }) => timeline?.rank ?? 0)].sort(([a], [b]) => a - b);
  const leading = paceSetter(ranks, ([, runs]) => {
    const timelines = present(runs.map(({ timeline }) => timeline));
    const usual = (part: keyof StepSplit): number => mean(timelines.map((one) => mainDevice(one).step[part]));
    return { kernelsNs: usual("kernelsNs"), communicationNs: usual("communicationNs") };
  });
  return leading?.[1] ?? [];
}

/** One for each run. A copy of a trace is no further run. A stall that two runs have recurs, so it counts. */
export function timelinesOf({ traces = [] }: Series): Timeline[] {
  const timelines = present(ofLeadingRank(traces).map(({ timeline }) => timeline));
  const runs = distinctBy(timelines, ({ devices }) =>
    devices.map(({ busyNs, spanNs }) => `${busyNs} ${spanNs}`).join(),
  );
  return runs.filter(({ withStall }) => withStall).length > 1 ? runs.map((run) => run.withStall ?? run) : runs;
}

/** Of the run with the median step. */
export function usualTimeline(series: Series): Timeline | undefined {
  const all = rankBy(timelinesOf(series), ({ steps }) => steps.meanNs);
  return all[all.length >> 1];
}

export function mainDevice({ devices, device }: Timeline): DeviceTime {
  return devices.find((one) => one.device === device) as DeviceTime;
}

export const idlePercent = (timeline: Timeline): number =>
  (100 * mainDevice(timeline).step.idleNs) / (timeline.steps.meanNs || 1);

/** What changes a step's traced time, or what counts as a step, although the program is the same. */
function methodOf({ tool, hasStacks, steps: { marker, range, found, anUpdate } }: Timeline): string {
  const tracer = tool === "nsys" ? "by nsys" : hasStacks ? "with Python stacks" : "without Python stacks";
  const steps = {
    profiler: "profiler steps",
    range: `ranges called ${range}`,
    launches: `${found} repeats of its launches`,
    none: "no steps",
  };
  return `${tracer}, over ${steps[marker]}${anUpdate > 1 ? `, ${anUpdate} to an optimizer step` : ""}`;
}

/** Step time and idle share, with one value for each trace. */
export function stepSeries(series: Series): TimedSeries[] {
  const timelines = timelinesOf(series);
  // Without steps, a trace's length is mostly start-up.
  if (timelines.length === 0 || timelines.some(({ steps }) => steps.marker === "none")) return [];
  const { variant, workload } = series;
  const method = distinct(timelines.map(methodOf)).sort().join(" and ");
  // One trace beside ncu's runs explains them. Judged, it would leave every close comparison open.
  const isContext = timelines.length === 1 && !series.runs.some(isTrace);
  const counts = distinct(timelines.map(({ steps }) => steps.found - steps.heavyStartUp)).sort((a, b) => a - b);
  const extent = {
    words: `over ${counts.join(" or ")} steps`,
    matters: timelines.some(({ steps }) => steps.countMatters),
  };
  const common = { kind: "step", better: "lower", variant, workload, method, extent, isContext } as const;
  return [
    { ...common, name: "step time", unit: "ns", values: timelines.map(({ steps }) => steps.meanNs), resolution: 1 },
    {
      ...common,
      name: "idle share",
      unit: "%",
      values: timelines.map((one) => Math.max(idlePercent(one), 0.01)),
      resolution: 0.01,
      isContext: true,
    },
  ];
}
