import type { Call, DetailedTrace, Span, Work } from "../model/trace.js";
import { countBefore } from "../model/trace-rows.js";
import { groupBy, remember } from "../support/collections.js";
import { callKind } from "./calls.js";
import { Coverage, startedBefore } from "./coverage.js";
import { ACTIVITIES, type Device, type Queued } from "./device.js";
import { middleOf } from "./median.js";
import { withPolls } from "./polling.js";
import { OWN_SHARE, ownShareBetween, ownShareOfCall } from "./profiler-cost.js";
import type { Beat, GpuBeat, HostBeat } from "./replay.js";

/** The driver puts a copy up to this size into the queue itself. For a larger one from pageable memory, it waits. */
const SMALL_COPY_BYTES = 65_536;
const SMALL_COPY_NS = 50_000;
/** The host's and the GPU's clocks agree to about this. */
const CLOCK_SLACK_NS = 3000;
/** Between two kernels that were both queued in time. */
const QUEUED_GAP_NS = 1000;
/** Work that starts later than this after its call was held up by something other than the host. */
const MOST_LATENCY_NS = 50_000;
/** A launch takes microseconds, unless the queue is full: it holds about a thousand kernels, or fewer graphs. */
const FULL_QUEUE = { pieces: 256, callNs: 100_000 };
/** The longest that getting from one call to the next takes in compiled code, and in Python. */
const MOST_DISPATCH_NS = { nsys: 40_000, pytorch: 100_000 };
/** A step of many launches has pauses too, as before its backward pass, that a graph would remove with the rest. */
export const PAUSE = { perLaunchNs: 2000, mostNs: 1_000_000 };

/** Early ROCm traces give no sizes. */
export const isLarge = ({ bytes, start, end }: Work): boolean =>
  bytes > 0 ? bytes > SMALL_COPY_BYTES : end - start > SMALL_COPY_NS;

export function waitsForCopy(call: Span, work: Work): boolean {
  const { kind, pageable } = work.task;
  // This call of HIP's always waits, and ROCm may file its copy under any direction, or as a kernel.
  if (call.name === "hipMemcpyWithStream") return true;
  if (kind !== "upload" && kind !== "download") return false;
  if (callKind(call.name) === "copy") return true;
  return (pageable ?? 2 * call.end > work.start + work.end) && (kind === "download" || isLarge(work));
}

/** For each piece of work, the time in which nothing ran that started before it or counts before it. */
function exposedTimes(device: Device, queued: Queued[]): Map<Work, number> {
  const ends = ACTIVITIES.map(() => Number.NEGATIVE_INFINITY);
  const inOrder = queued.map(({ work }) => work).sort((a, b) => a.start - b.start);
  return new Map(
    inOrder.map((work) => {
      const rank = ACTIVITIES.indexOf(device.activityOf(work));
      const [start, above] = [Math.max(work.start, ends[rank] ?? 0), ACTIVITIES[rank - 1]];
      ends[rank] = Math.max(start, work.end);
      return [work, Math.max(work.end - start, 0) - (above ? device.covered[above].within(start, work.end) : 0)];
    }),
  );
}

function gpuBeat({ work, idleNs }: Queued, issued: number, exposedNs: number, { stalls }: Device): GpuBeat {
  const [delay, gap] = [Math.max(work.start - issued, 0), Number.isFinite(idleNs) ? idleNs : 0];
  const wasLate = gap > 0 && issued + CLOCK_SLACK_NS > work.start - gap;
  const heldNs = wasLate ? Math.min(Math.max(delay - MOST_LATENCY_NS, 0), gap) : 0;
  const stalled = Math.min(stalls["gpu-fault"].within(work.start, work.end), exposedNs);
  const faultNs = stalled * OWN_SHARE.fault;
  return {
    ...{ role: "gpu", work, tracedNs: exposedNs + heldNs, ns: exposedNs + heldNs - stalled + faultNs, faultNs },
    gapNs: wasLate ? Math.min(gap, QUEUED_GAP_NS) : gap,
    latencyNs: wasLate ? delay - heldNs : Math.min(delay, CLOCK_SLACK_NS),
  };
}

/** Long stretches between launches are the program's own work, apart from what any launch would cost. */
function withHostWork(
  beats: Beat[],
  { tool, operators }: DetailedTrace,
  { stalls }: Device,
  launchesAStep: number,
): Beat[] {
  const isBetween = (beat: Beat): beat is HostBeat => beat.role === "dispatch" && !beat.call;
  const most = Math.max(MOST_DISPATCH_NS[tool], Math.min(launchesAStep * PAUSE.perLaunchNs, PAUSE.mostNs));
  const usual = middleOf(beats.filter((beat) => isBetween(beat) && beat.ns <= most).map(({ ns }) => ns));
  const pinning = new Coverage(operators.filter(({ name }) => name === "aten::pin_memory"));
  function ownWork(beat: HostBeat): HostBeat {
    const fills = (coverage: Coverage): boolean => 2 * coverage.within(beat.start, beat.end) > beat.end - beat.start;
    if (!fills(stalls["host-fault"])) return { ...beat, role: fills(pinning) ? "allocation" : "host-work" };
    return { ...beat, role: "faults", ns: beat.ns * OWN_SHARE.fault, faultNs: beat.ns * OWN_SHARE.fault };
  }
  return beats.flatMap((beat): Beat | Beat[] =>
    beat.role === "dispatch" && (!beat.call || beat.call !== beat.work.call) && beat.ns > most
      ? [
          ownWork({ ...beat, ns: beat.ns - usual, tracedNs: beat.tracedNs - usual }),
          { ...beat, ns: usual, tracedNs: usual },
        ]
      : beat,
  );
}

/**
 * What the host and the GPU did between two instants of the host's. Launches from all threads form one sequence, and the
 * time before each is explained by its own thread, or by the one that launched last.
 */
export function beatsOf(trace: DetailedTrace, device: Device, from: number, to: number, launchesAStep: number): Beat[] {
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

  function add(
    role: HostBeat["role"],
    end: number,
    call: Span | null,
    threads: number[],
    work: Work,
    waits = false,
  ): void {
    const done = waits ? countBefore(next, (at) => (queue.get(at) as Queued).done <= end + CLOCK_SLACK_NS) : 0;
    const tracedNs = Math.max(end - (waits ? Math.max(now, queue.get(done - 1)?.done ?? now) : now), 0);
    const own = call ? ownShareOfCall(trace, call) : ownShareBetween(trace, now, end);
    const leaves = waits ? next - done : null;
    beats.push({ role, ns: tracedNs * own, tracedNs, faultNs: 0, start: now, end, threads, call, work, leaves });
    now = end;
  }

  function addCall(call: Span, end: number, upcoming: Work): void {
    const [kind, threads] = ["isPoll" in call ? "wait" : callKind(call.name), [call.thread]];
    const copy = [upcoming, previous].find((work) => work.call === call && waitsForCopy(call, work));
    const oldest = queue.get(next - FULL_QUEUE.pieces);
    const isHeld =
      (oldest && oldest.done > now) || (end - now > FULL_QUEUE.callNs && (queue.get(next - 1)?.done ?? now) > end);
    if (copy || kind === "wait") add("wait", end, call, threads, copy ?? previous, true);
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
    beats.push(gpuBeat(queued, isNewCall ? now : Number.NEGATIVE_INFINITY, exposed.get(work) ?? 0, device));
    previous = work;
  }
  advance(to, lastThread, firstWork);
  return withHostWork(beats, trace, device, launchesAStep);
}
