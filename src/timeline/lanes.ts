import type { Lane } from "../model/timeline.js";
import type { Call, Interval } from "../model/trace.js";
import type { Rows } from "../model/trace-rows.js";
import type { HostBeat } from "./beat.js";
import { callKind } from "./calls.js";
import { Coverage, startedBefore } from "./coverage.js";
import { ACTIVITIES, type Device } from "./device.js";
import { waitsForCopy } from "./transfers.js";

/** No picture shows a gap under this share of a step. */
const FINEST = 1 / 1500;

/** What the launching threads and the GPU did between two instants. */
export function lanesOf(calls: Rows<Call>, hostWork: HostBeat[], device: Device, from: number, to: number): Lane[] {
  const isDuring = ({ start, end }: Interval): boolean => end > from && start < to;
  const during = <T extends Interval>(events: Rows<T>): Rows<T> =>
    events.slice(0, startedBefore(events, to)).filter(isDuring);
  const lane = (name: Lane["name"], events: Iterable<Interval>): Lane => {
    const { parts } = new Coverage(events, FINEST * (to - from));
    return { name, bars: [...parts].map(({ start, end }) => [Math.max(start, from) - from, Math.min(end, to) - from]) };
  };
  const queued = device.queue.slice(Math.max(device.queuedBefore(from) - 1, 0), device.queuedBefore(to));
  const launches = new Set(queued.map(({ work }) => work.call?.place));
  const threads = new Set(queued.map(({ work }) => work.call?.thread));
  const own = during(calls).filter(({ thread }) => threads.has(thread));
  const blocking = new Set(
    queued.map(({ work }) => (work.call && waitsForCopy(work.call, work) ? work.call.place : null)),
  );
  const isWait = (call: Call): boolean =>
    blocking.has(call.place) || ["wait", "free", "allocate"].includes(callKind(call.name));
  const work = during(device.work);
  return [
    lane(
      "launches",
      own.filter((call) => launches.has(call.place) && !isWait(call)),
    ),
    lane("host-work", hostWork.filter(isDuring)),
    lane("waits", own.filter(isWait)),
    ...ACTIVITIES.map((name) =>
      lane(
        name,
        work.filter((piece) => device.activityOf(piece) === name),
      ),
    ),
  ].filter(({ bars }) => bars.length > 0);
}
