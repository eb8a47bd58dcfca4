// A trace may have a launch without its kernel, or a kernel without its launch.

import type { Call, Span, Trace, Work } from "../model/trace.js";
import type { Rows } from "../model/trace-rows.js";
import { callKind } from "./calls.js";

/** From a launch to its kernel's start, on an idle GPU. */
const LATENCY_NS = 5000;

/** The launches whose work is not in the trace, as when the profiler's buffer was full. */
export function lostLaunches({ calls, work }: Trace): Rows<Call> {
  // What is launched into a graph does not run until the graph does.
  let isCapturing = false;
  const launches = calls.filter(({ name }) => {
    if (callKind(name) === "capture") isCapturing = name.includes("Begin");
    return callKind(name) === "launch" && !isCapturing;
  });
  if (launches.length <= work.filter(({ call }) => call && callKind(call.name) === "launch").length)
    return launches.slice(0, 0);
  const hasWork = new Uint8Array(calls.length);
  for (const { call } of work) if (call) hasWork[call.place] = 1;
  const holds = (outer?: Span, inner?: Span): boolean =>
    outer !== undefined && outer.thread === inner?.thread && inner.start < outer.end;
  // The runtime's call holds the driver's, and only one of them has the work.
  return launches.filter((call, at) => {
    const [before, after] = [launches.get(at - 1), launches.get(at + 1)];
    return !hasWork[call.place] && !holds(before, call) && !(after && holds(call, after) && hasWork[after.place]);
  });
}

/**
 * PyTorch before 2.1 leaves out the driver's calls, by which Triton and some libraries launch. Such a kernel that starts
 * on an idle GPU was launched just before.
 */
export function withInferredCalls(work: Rows<Work>, calls: Rows<Call>): Rows<Work> {
  // The kernels of a graph may lack a call too, and those were all launched at once.
  if (!work.some(({ call }) => !call) || calls.some(({ name }) => callKind(name) === "graph")) return work;
  const nextCalls = new Float64Array(work.length);
  for (let [at, next] = [work.length - 1, Number.POSITIVE_INFINITY]; at >= 0; at--)
    nextCalls[at] = next = Math.min(work.get(at)?.call?.start ?? next, next);
  let [busyUntil, last]: [number, Span | null] = [Number.NEGATIVE_INFINITY, null];
  const inferred = new Map<number, Call>();
  for (let at = 0; at < work.length; at++) {
    const piece = work.get(at) as Work;
    const start = piece.start - LATENCY_NS;
    const wasIdle = start > busyUntil && start < (nextCalls[at] as number);
    [busyUntil, last] = [Math.max(busyUntil, piece.end), piece.call ?? last];
    if (!piece.call && last && wasIdle && piece.task.kind === "kernel")
      inferred.set(at, { name: "", start, end: start + 1, thread: last.thread, place: -1 - at });
  }
  return work.map((piece, at) => (inferred.has(at) ? { ...piece, call: inferred.get(at) ?? null } : piece));
}
