import { inOrder } from "../input/trace-spans.js";
import { type DeviceTime, type KernelTime, paceSetter, type StepSplit, type Timeline } from "../model/timeline.js";
import type { DetailedTrace, Task, Trace, Work } from "../model/trace.js";
import { countBefore } from "../model/trace-rows.js";
import { distinct, mean, rankBy, remember, sum } from "../support/collections.js";
import { beatsOf } from "./beats.js";
import { onHostClock } from "./clocks.js";
import { Coverage } from "./coverage.js";
import { Device, type Queued } from "./device.js";
import { findCauses } from "./find-causes.js";
import { lanesOf } from "./lanes.js";
import { middleOf } from "./median.js";
import { withInferredCalls } from "./missing-records.js";
import { durationOf, edited, isGpu, isHost, totalNs } from "./remedy.js";
import { type Beat, replay } from "./replay.js";
import { sitesOf } from "./sites.js";
import { findStepMarks, type StepMarks } from "./step-marks.js";
import { type Step, steadySteps } from "./steps.js";

/** Steps repeat, so causes are sought in only so many launches. That also keeps a stored trace small. */
const REPLAYED = { launches: 10_000, leastSteps: 2, mostLaunches: 100_000 };
/** How much shorter the kernels are made, to see how much of that the step keeps. */
const TRIAL_SAVING = 0.25;

function devicesOf({ work, calls }: Trace): Device[] {
  const numbers = distinct(work.map(({ device }) => device)).sort((a, b) => a - b);
  const gpus = numbers.map((number) => {
    const own = numbers.length > 1 ? work.filter(({ device }) => device === number) : work;
    return { number, own: withInferredCalls(onHostClock(own, calls), calls) };
  });
  const firstNs = Math.min(...gpus.map(({ own }) => own.get(0)?.start ?? 0));
  return gpus.map(({ number, own }) => new Device(number, own, firstNs));
}

function idleTimes(device: Device, devices: Device[], steps: Step[]): Timeline["idle"] {
  const own = device.covered.copies;
  const any =
    devices.length > 1 ? new Coverage(devices.flatMap(({ covered }) => [...covered.copies.parts]).sort(inOrder)) : own;
  const usual = (ns: (step: Step) => number): number => Math.round(mean(steps.map(ns)));
  const queuedGap = ({ work, idleNs }: Queued): number =>
    work.call && work.call.end <= work.start - idleNs ? idleNs : 0;
  return {
    otherGpusNs: usual(({ start, end }) => {
      const [from, to] = [device.reached(start), device.reached(end)];
      return any.within(from, to) - own.within(from, to);
    }),
    queuedNs: usual(({ start, end }) => sum([...device.queuedIn(start, end).map(queuedGap)])),
  };
}

function deviceTime(device: Device, steps: Step[], { gpus }: Trace): DeviceTime {
  const [first, last] = device.span;
  const splits = steps.map(({ start, end }) => device.split(device.reached(start), device.reached(end)));
  const usual = (part: keyof StepSplit): number => Math.round(mean(splits.map((split) => split[part])));
  return {
    device: device.number,
    name: gpus.find((gpu) => gpu.device === device.number)?.name || null,
    busyNs: device.covered.copies.ns,
    spanNs: last - first,
    step: {
      kernelsNs: usual("kernelsNs"),
      communicationNs: usual("communicationNs"),
      copiesNs: usual("copiesNs"),
      idleNs: usual("idleNs"),
    },
  };
}

/** Some steps from the middle, as the stretches of the host's time that they fill. */
function replayedPart(
  steady: Step[],
  device: Device,
): { chosen: Step[]; stretches: { start: number; end: number }[]; steps: number } {
  const launches = mean(steady.map((step) => step.launches));
  const count = Math.min(Math.max(Math.floor(REPLAYED.launches / launches), REPLAYED.leastSteps), steady.length);
  const chosen = steady.slice((steady.length - count) >> 1).slice(0, count);
  const stretches: { start: number; end: number }[] = [];
  for (const { start, end } of chosen) {
    const last = stretches.at(-1);
    if (last?.end === start) last.end = end;
    else stretches.push({ start, end });
  }
  if (count * launches <= REPLAYED.mostLaunches) return { chosen, stretches, steps: count };
  // Even the fewest steps are too long, so a part of the first stands for them.
  const start = chosen[0]?.start ?? 0;
  const first = device.queuedBefore(start);
  const end = Math.min(device.queue.get(first + REPLAYED.mostLaunches)?.at ?? Number.MAX_VALUE, stretches[0]?.end ?? 0);
  return {
    chosen,
    stretches: [{ start, end: Math.max(end, start + 1) }],
    steps: (device.queuedBefore(end) - first || 1) / launches,
  };
}

function kernelEffect(beats: Beat[], device: Device): number {
  const kernels = beats.filter(isGpu).filter(({ work }) => device.activityOf(work) === "kernels");
  const faster = edited(beats, kernels, (beat) => ({ ...beat, ns: beat.ns * (1 - TRIAL_SAVING) }));
  return Math.min((replay(beats) - replay(faster)) / (TRIAL_SAVING * totalNs(kernels) || 1), 1);
}

type Diagnosis = Pick<Timeline, "untracedNs" | "causes" | "kernelEffect">;

const UNDIAGNOSED: Diagnosis = { untracedNs: null, causes: [], kernelEffect: { now: 1, afterwards: 1 } };

function diagnose(
  trace: DetailedTrace,
  device: Device,
  beats: Beat[],
  steps: number,
  meanNs: number,
  marks: StepMarks,
): Diagnosis {
  const traced = beats.map((beat) => ({ ...beat, ns: beat.tracedNs }));
  // As a ratio of two replays, so that what the replay gets wrong cancels out. The GPU's own work stays.
  const scaled = (meanNs * replay(beats)) / (replay(traced) || 1);
  const untracedNs = Math.round(Math.max(scaled, Math.min(totalNs(beats.filter(isGpu)) / steps, meanNs)));
  const stepOf = ({ call, start }: Work): number =>
    countBefore(marks.times.length, (at) => (marks.times[at] ?? 0) <= (call?.start ?? start));
  const found = findCauses(
    {
      trace,
      device,
      beats,
      steps,
      stepOf,
      sitesOf: (blamed, weight) => sitesOf(trace, marks.fills ? marks.range : null, blamed, weight),
    },
    untracedNs,
  );
  const effects = { now: kernelEffect(beats, device), afterwards: kernelEffect(found.beats, device) };
  return { untracedNs, causes: found.causes, kernelEffect: effects };
}

function kernelTimes({ work }: Trace, device: Device, steps: Step[]): KernelTime[] {
  const tallies = new Map<Task, { ns: number; operators: Map<string, number> }>();
  const newTally = () => ({ ns: 0, operators: new Map<string, number>() });
  for (const piece of work) {
    const { operators } = remember(tallies, piece.task, newTally);
    if (piece.operator) operators.set(piece.operator, (operators.get(piece.operator) ?? 0) + durationOf(piece));
  }
  for (const { start, end } of steps)
    for (const { work } of device.queuedIn(start, end))
      remember(tallies, work.task, newTally).ns += durationOf(work) / steps.length;
  return [...tallies].flatMap(([{ kind, name, grid, block }, { ns, operators }]) => {
    const operator = rankBy([...operators], ([, time]) => time)[0]?.[0] ?? null;
    return kind === "kernel" ? { name, grid, block, ns, operator } : [];
  });
}

export function timelineOf(trace: Trace): Timeline {
  const devices = devicesOf(trace);
  const launched = devices.filter(({ queue }) => queue.length > 0);
  const device = paceSetter(launched, (one) => one.split(...one.span)) ?? (devices[0] as Device);
  const marks = findStepMarks(trace, device);
  const { steady, isDoubtful, ...counts } = steadySteps(marks, device, trace);
  const lengths = steady.map(({ ns }) => ns).sort((a, b) => a - b);
  const meanNs = Math.round(mean(lengths));
  const { chosen, stretches, steps } = replayedPart(steady, device);
  const usualNs = middleOf(lengths);
  const [typical] = rankBy(chosen, ({ ns }) => -Math.abs(ns - usualNs)) as [Step];
  const examined: Timeline["examined"] = [stretches[0]?.start ?? 0, stretches.at(-1)?.end ?? 0];
  const detailed = { ...trace, ...trace.detail(...examined) };
  const beats = stretches.flatMap(({ start, end }) =>
    device.hasCalls && !isDoubtful && device.queuedBefore(end) > device.queuedBefore(start)
      ? beatsOf(detailed, device, start, end, typical.launches)
      : [],
  );
  const diagnosis = beats.length > 0 ? diagnose(detailed, device, beats, steps, meanNs, marks) : UNDIAGNOSED;
  const hostWork = diagnosis.causes.some(({ id }) => id === "host-work")
    ? beats.filter(isHost).filter(({ role }) => role === "host-work")
    : [];
  const { tool, isAmd, hasStacks, rank } = trace;
  return {
    ...{ tool, isAmd, hasStacks, rank },
    devices: devices.map((one) => deviceTime(one, steady, trace)),
    device: device.number,
    steps: {
      marker: marks.marker,
      range: marks.range,
      ...counts,
      count: steady.length,
      launches: typical.launches,
      meanNs,
      shortestNs: lengths[0] ?? 0,
      longestNs: lengths.at(-1) ?? 0,
      startUpNs: Math.max(device.reached(steady[0]?.start ?? 0) - (device.work.get(0)?.start ?? 0), 0),
      replayed: Math.ceil(steps),
    },
    idle: idleTimes(device, devices, steady),
    ...diagnosis,
    kernelTimes: kernelTimes(trace, device, steady),
    typical: {
      ns: typical.ns,
      lanes: lanesOf(trace.calls, hostWork, device, device.reached(typical.start), device.reached(typical.end)),
    },
    examined,
  };
}
