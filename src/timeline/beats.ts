import type { Call, DetailedTrace, Span, Work } from "../model/trace.js";
import { countBefore } from "../model/trace-rows.js";
import { groupBy, remember } from "../support/collections.js";
import type { Beat, HostBeat } from "./beat.js";
import { callKind } from "./calls.js";
import { type Coverage, startedBefore } from "./coverage.js";
import type { Device, Queued } from "./device.js";
import { CLOCK_SLACK_NS, exposedTimes, gpuBeat, MOST_LATENCY_NS } from "./gpu-beats.js";
import { withHostWork } from "./long-pauses.js";
import { withPolls } from "./polling.js";
import { ownShareBetween, ownShareOfCall } from "./profiler-cost.js";
import { waitsForCopy } from "./transfers.js";

/** A launch takes microseconds, unless the queue is full: it holds about a thousand kernels, or fewer graphs. */
const FULL_QUEUE = { pieces: 256, callNs: 100_000 };
/**
 * What the host and the GPU did between two instants of the host's. Launches from all threads form one sequence, and the
 * time before each is explained by its own thread, or by the one that launched last.
 */
export function beatsOf(
  trace: DetailedTrace,
  device: Device,
  others: Pick<Coverage, "within">,
  from: number,
  to: number,
  launchesAStep: number,
): Beat[] {
  const { queue } = device;
  const [first, last] = [device.queuedBefore(from), device.queuedBefore(to)];
  // Beats are compared by their calls, so each call must be one object.
  const seen = new Map<number, Call>();
  const unique = (call: Call): Call => remember(seen, call.place, () => call);
  const withUniqueCall = (work: Work): Work => ({ ...work, call: work.call && unique(work.call) });
  const launched = [...queue.slice(first, last)].map((queued) => ({ ...queued, work: withUniqueCall(queued.work) }));
  const firstWork = (launched[0] as Queued).work;
  const exposed = exposedTimes(device, launched);
  const calls = [...trace.calls.slice(startedBefore(trace.calls, from), startedBefore(trace.calls, to))].map(unique);
  const callsOf = new Map(
    [...groupBy(calls, ({ thread }) => thread)].map(([one, own]) => [one, withPolls(own, device)]),
  );
  const beats: Beat[] = [];
  let [now, next] = [from, first];
  let previous = first > 0 ? withUniqueCall((queue.get(first - 1) as Queued).work) : firstWork;
  let lastThread = previous.call?.thread ?? -1;
  let hasWaited = false;

  function add(
    role: HostBeat["role"],
    end: number,
    call: Span | null,
    threads: number[],
    work: Work,
    waits = false,
    othersNs = 0,
  ): void {
    const done = waits ? countBefore(next, (at) => (queue.get(at) as Queued).done <= end + CLOCK_SLACK_NS) : 0;
    const tracedNs = Math.max(end - (waits ? Math.max(now, queue.get(done - 1)?.done ?? now) : now), 0);
    const own = call ? ownShareOfCall(trace, call) : ownShareBetween(trace, now, end);
    const leftInQueue = waits ? next - done : null;
    beats.push({
      role,
      ns: tracedNs * own,
      tracedNs,
      faultNs: 0,
      start: now,
      end,
      threads,
      call,
      work,
      leftInQueue,
      othersNs,
    });
    hasWaited ||= role === "wait";
    now = end;
  }

  function addCall(call: Span, end: number, upcoming: Work): void {
    const [kind, threads] = ["isPoll" in call ? "wait" : callKind(call.name), [call.thread]];
    const copy = [upcoming, previous].find((work) => work.call === call && waitsForCopy(call, work));
    const oldest = queue.get(next - FULL_QUEUE.pieces);
    const isHeld =
      (oldest && oldest.done > now) || (end - now > FULL_QUEUE.callNs && (queue.get(next - 1)?.done ?? now) > end);
    const mayWait =
      (kind === "wait" || call.name.includes("Memcpy")) && call !== upcoming.call && call !== previous.call;
    const done = queue.get(next - 1)?.done ?? now;
    if (mayWait && others.within(Math.max(now, done), end) > MOST_LATENCY_NS)
      add(hasWaited ? "wait" : "turn", end, call, threads, previous, true, others.within(done, end));
    else if (copy || kind === "wait") add("wait", end, call, threads, copy ?? previous, true);
    else if (kind === "free" || kind === "allocate") add("allocation", end, call, threads, upcoming, kind === "free");
    else if (isHeld) add("full-queue", end, call, threads, upcoming, true);
    else add("dispatch", end, call, threads, call === previous.call ? previous : upcoming);
  }

  /** The host's beats up to `end`, when `thread` launches `upcoming`. */
  function advance(end: number, thread: number, upcoming: Work): void {
    const threads = thread === lastThread ? [thread] : [thread, lastThread];
    const during = threads.flatMap((one) => {
      const own = callsOf.get(one) ?? [];
      const within = own.slice(Math.max(startedBefore(own, now) - 2, 0), startedBefore(own, end));
      return one === thread ? within : within.filter((call) => call.end <= end);
    });
    for (const call of threads.length > 1 ? during.sort((a, b) => a.start - b.start) : during) {
      if (call.start > now) add("dispatch", call.start, null, threads, upcoming);
      if (Math.min(call.end, end) > now) addCall(call, Math.min(call.end, end), upcoming);
    }
    if (end > now) add("dispatch", end, null, threads, upcoming);
    lastThread = thread;
  }

  for (; next < last; next++) {
    const queued = launched[next - first] as Queued;
    const { work } = queued;
    const isNewCall = work.call && (next === first || work.call !== previous.call);
    if (work.call && isNewCall)
      advance(Math.min(Math.max(work.start, work.call.start + 1), work.call.end), work.call.thread, work);
    beats.push(gpuBeat(queued, isNewCall ? now : Number.NEGATIVE_INFINITY, exposed.get(work) ?? 0, device, others));
    [previous, hasWaited] = [work, false];
  }
  advance(to, lastThread, firstWork);
  return withHostWork(beats, trace, device, launchesAStep);
}
