import { paceSetter, type Timeline } from "../model/timeline.js";
import type { Trace } from "../model/trace.js";
import { distinct, mean, rankBy } from "../support/collections.js";
import { lowerMedian } from "../support/outliers.js";
import { hostBeats } from "./beat.js";
import { beatsOf } from "./beats.js";
import { onHostClock } from "./clocks.js";
import { Device } from "./device.js";
import { diagnose, UNDIAGNOSED } from "./diagnose-steps.js";
import { lanesOf } from "./lanes.js";
import { withInferredCalls } from "./missing-records.js";
import { replayedPart } from "./replayed-part.js";
import { findStepMarks, stepsAnUpdate } from "./step-marks.js";
import { type Step, steadySteps } from "./steps.js";
import { deviceTime, idleTimes, kernelTimes, othersAlone } from "./time-split.js";

function devicesOf({ work, calls }: Trace): Device[] {
  const numbers = distinct(work.map(({ device }) => device)).sort((a, b) => a - b);
  const gpus = numbers.map((number) => {
    const own = numbers.length > 1 ? work.filter(({ device }) => device === number) : work;
    return { number, own: withInferredCalls(onHostClock(own, calls), calls) };
  });
  const firstNs = Math.min(...gpus.map(({ own }) => own.get(0)?.start ?? 0));
  return gpus.map(({ number, own }) => new Device(number, own, firstNs));
}

export function timelineOf(trace: Trace): Timeline {
  const devices = devicesOf(trace);
  const launched = devices.filter(({ queue }) => queue.length > 0);
  const device = paceSetter(launched, (one) => one.split(...one.span)) ?? (devices[0] as Device);
  const others = othersAlone(device, devices);
  const marks = findStepMarks(trace, device);
  const { steady: all, lone, isUneven, isDoubtful, ...counts } = steadySteps(marks, device, trace);
  const anUpdate = stepsAnUpdate(marks, trace);

  function over(steady: Step[], loneSlowNs: number | null): Timeline {
    const lengths = steady.map(({ ns }) => ns).sort((a, b) => a - b);
    const meanNs = Math.round(mean(lengths));
    const { chosen, stretches, steps } = replayedPart(steady, device);
    const usualNs = lowerMedian(lengths);
    const [typical] = rankBy(chosen, ({ ns }) => -Math.abs(ns - usualNs)) as [Step];
    const examined: Timeline["examined"] = [stretches[0]?.start ?? 0, stretches.at(-1)?.end ?? 0];
    const detailed = { ...trace, ...trace.detail(...examined) };
    const beats = stretches.flatMap(({ start, end }) =>
      device.hasCalls && !isDoubtful && device.queuedBefore(end) > device.queuedBefore(start)
        ? beatsOf(detailed, device, others, start, end, typical.launches)
        : [],
    );
    const diagnosis = beats.length > 0 ? diagnose(detailed, device, beats, steps, meanNs, marks) : UNDIAGNOSED;
    const hostWork = diagnosis.causes.some(({ id }) => id === "host-work") ? hostBeats(beats, "host-work") : [];
    const { tool, isAmd, hasStacks, rank } = trace;
    return {
      tool,
      isAmd,
      hasStacks,
      rank,
      devices: devices.map((one) => deviceTime(one, steady, trace)),
      device: device.number,
      steps: {
        marker: marks.marker,
        range: marks.range,
        ...counts,
        count: steady.length,
        anUpdate,
        countMatters: isUneven || marks.mayBeInner === true || steady.some((step) => step === lone),
        loneSlowNs,
        launches: typical.launches,
        meanNs,
        shortestNs: lengths[0] ?? 0,
        longestNs: lengths.at(-1) ?? 0,
        startUpNs: Math.max(device.reached(steady[0]?.start ?? 0) - (device.work.get(0)?.start ?? 0), 0),
        afterNs: Math.max(device.span[1] - device.reached(steady.at(-1)?.end ?? 0), 0),
        replayed: Math.ceil(steps),
      },
      idle: idleTimes(device, others, steady),
      ...diagnosis,
      kernelTimes: kernelTimes(trace, device, steady),
      typical: {
        ns: typical.ns,
        lanes: lanesOf(trace.calls, hostWork, device, device.reached(typical.start), device.reached(typical.end)),
      },
      examined,
    };
  }

  const withStall = over(all, null);
  if (!lone) return withStall;
  // Only other runs can show whether the stall recurs, and by then the trace is gone.
  const without = over(
    all.filter((step) => step !== lone),
    lone.ns,
  );
  const ends = [...without.examined, ...withStall.examined];
  return { ...without, withStall, examined: [Math.min(...ends), Math.max(...ends)] };
}
