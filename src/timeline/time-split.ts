// Where the time of the measured steps goes on a GPU.

import { inOrder } from "../input/trace-spans.js";
import type { DeviceTime, KernelTime, StepSplit, Timeline } from "../model/timeline.js";
import { durationOf, type Task, type Trace } from "../model/trace.js";
import { mean, rankBy, remember, sum } from "../support/collections.js";
import { Coverage } from "./coverage.js";
import type { Device, Queued } from "./device.js";
import type { Step } from "./steps.js";

const meanOver = <T>(items: T[], ns: (item: T) => number): number => Math.round(mean(items.map(ns)));

/** The time in which another GPU works and this one does not. */
export function othersAlone(device: Device, devices: Device[]): Pick<Coverage, "within"> {
  const own = device.covered.copies;
  const any =
    devices.length > 1 ? new Coverage(devices.flatMap(({ covered }) => [...covered.copies.parts]).sort(inOrder)) : own;
  return { within: (from, to) => any.within(from, to) - own.within(from, to) };
}

export function idleTimes(device: Device, others: Pick<Coverage, "within">, steps: Step[]): Timeline["idle"] {
  const queuedGap = ({ work, idleNs }: Queued): number =>
    work.call && work.call.end <= work.start - idleNs ? idleNs : 0;
  return {
    otherGpusNs: meanOver(steps, ({ start, end }) => others.within(device.reached(start), device.reached(end))),
    queuedNs: meanOver(steps, ({ start, end }) => sum([...device.queuedIn(start, end).map(queuedGap)])),
  };
}

export function deviceTime(device: Device, steps: Step[], { gpus }: Trace): DeviceTime {
  const [first, last] = device.span;
  const splits = steps.map(({ start, end }) => device.split(device.reached(start), device.reached(end)));
  const usual = (part: keyof StepSplit): number => meanOver(splits, (split) => split[part]);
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

export function kernelTimes({ work }: Trace, device: Device, steps: Step[]): KernelTime[] {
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
