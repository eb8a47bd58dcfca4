import type { Lane } from "../model/timeline.js";
import type { Span } from "../model/trace.js";
import { waitsForCopy } from "./beats.js";
import { callKind } from "./calls.js";
import { Coverage } from "./coverage.js";
import { ACTIVITIES, type Device } from "./device.js";
import type { HostBeat } from "./replay.js";

/** No picture shows a gap under this share of a step. */
const FINEST = 1 / 1500;

/** What the launching threads and the GPU did between two instants. */
export function lanesOf(calls: Span[], hostWork: HostBeat[], device: Device, from: number, to: number): Lane[] {
  const during = <T extends { start: number; end: number }>(events: T[]): T[] =>
    events.filter(({ start, end }) => end > from && start < to);
  const lane = (name: Lane["name"], events: { start: number; end: number }[]): Lane => {
    const { starts, ends } = new Coverage(events, FINEST * (to - from));
    return {
      name,
      bars: starts.map((start, at) => [Math.max(start, from) - from, Math.min(ends[at] ?? to, to) - from]),
    };
  };
  const queued = device.queue.slice(Math.max(device.queuedBefore(from) - 1, 0), device.queuedBefore(to));
  const launches = new Set(queued.map(({ work }) => work.call));
  const threads = new Set([...launches].map((call) => call?.thread));
  const own = during(calls).filter(({ thread }) => threads.has(thread));
  const blocking = new Set(queued.map(({ work }) => (work.call && waitsForCopy(work.call, work) ? work.call : null)));
  const isWait = (call: Span): boolean =>
    blocking.has(call) || ["wait", "free", "allocate"].includes(callKind(call.name));
  const work = during(device.work);
  return [
    lane(
      "launches",
      own.filter((call) => launches.has(call) && !isWait(call)),
    ),
    lane("host-work", during(hostWork)),
    lane("waits", own.filter(isWait)),
    ...ACTIVITIES.map((name) =>
      lane(
        name,
        work.filter((piece) => device.activityOf(piece) === name),
      ),
    ),
  ].filter(({ bars }) => bars.length > 0);
}
