import { isCollective } from "../identity/library-name.js";
import type { StepSplit } from "../model/timeline.js";
import type { Task, Work } from "../model/trace.js";
import { Column, countBefore, type Rows, sortedPlaces } from "../model/trace-rows.js";
import { remember } from "../support/collections.js";
import { Coverage } from "./coverage.js";

/** Where two kinds of work overlap, the time counts for the earlier of these. */
export const ACTIVITIES = ["kernels", "communication", "copies"] as const;
export type Activity = (typeof ACTIVITIES)[number];

/** Serving a fault takes far longer than moving its pages, so moves this close together are one stall. */
const ONE_STALL_NS = 500_000;

/** The share of the work that must have its call, for the rest to be placed by it. */
const LEAST_CALLED = 0.1;

/** A piece of work, with its place in the host's order. */
export interface Queued {
  work: Work;
  /** When its call began. Work without one goes with the work before it. */
  at: number;
  /** When it and all that was queued before it had finished. */
  done: number;
  /** How long the GPU had been idle when it started. */
  idleNs: number;
}

/** The work in the order in which the host queued it, and each piece's `at` alone, which is quicker to search. */
function queueOf(launched: Rows<Work>, hasCalls: boolean): { queue: Rows<Queued>; times: Rows<number> } {
  const [times, idle, ends, done] = [new Column(), new Column(), new Column(), new Column()];
  let [at, busyUntil, finished] = [Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { call, start, end } of launched) {
    at = hasCalls ? (call?.start ?? at) : start;
    times.push(at);
    idle.push(Math.max(start - busyUntil, 0));
    ends.push(end);
    busyUntil = Math.max(busyUntil, end);
  }
  // Two infinite times have no difference.
  const order = sortedPlaces(launched.length, (a, b) => times.at(a) - times.at(b) || 0);
  for (const row of order) {
    finished = Math.max(finished, ends.at(row));
    done.push(finished);
  }
  const queue = order.map((row, place) => ({
    work: launched.get(row) as Work,
    at: times.at(row),
    done: done.at(place),
    idleNs: idle.at(row),
  }));
  return { queue, times: order.map((row) => times.at(row)) };
}

/** All the work of one GPU. */
export class Device {
  readonly queue: Rows<Queued>;
  /** Enough of its work has the call that queued it. */
  readonly hasCalls: boolean;
  /** For each activity, the time in which it or an earlier one ran. */
  readonly covered = { kernels: new Coverage(), communication: new Coverage(), copies: new Coverage() };
  /** The time in which the GPU, or the host, stood still for pages of unified memory. */
  readonly stalls = { "gpu-fault": new Coverage([], ONE_STALL_NS), "host-fault": new Coverage([], ONE_STALL_NS) };
  private readonly queuedAt: Rows<number>;
  private readonly activities = new Map<Task, Activity>();

  constructor(
    readonly number: number,
    readonly work: Rows<Work>,
    /** When the first work of any GPU started. */
    private readonly firstNs: number,
  ) {
    const { covered, stalls } = this;
    let [called, sinceFirstCall] = [0, 0];
    const launched = work.filter((piece) => {
      const activity = this.activityOf(piece);
      if (activity === "kernels") covered.kernels.add(piece);
      if (activity !== "copies") covered.communication.add(piece);
      covered.copies.add(piece);
      const { kind } = piece.task;
      if (kind === "gpu-fault" || kind === "host-fault") {
        stalls[kind].add(piece);
        return false;
      }
      if (piece.call) called++;
      if (called > 0) sinceFirstCall++;
      return true;
    });
    if (covered.communication.ns === covered.kernels.ns) covered.communication = covered.kernels;
    this.hasCalls = called > LEAST_CALLED * sinceFirstCall;
    ({ queue: this.queue, times: this.queuedAt } = queueOf(launched, this.hasCalls));
  }

  activityOf({ task }: Work): Activity {
    return remember(this.activities, task, () => {
      if (task.kind !== "kernel") return task.kind === "graph" ? "kernels" : "copies";
      return isCollective(task.name) ? "communication" : "kernels";
    });
  }

  queuedBefore(time: number): number {
    return countBefore(this.queue.length, (at) => (this.queuedAt.get(at) as number) < time);
  }

  queuedIn(start: number, end: number): Rows<Queued> {
    return this.queue.slice(this.queuedBefore(start), this.queuedBefore(end));
  }

  /** From its first work to its last. */
  get span(): [number, number] {
    const { parts } = this.covered.copies;
    return [parts.get(0)?.start ?? 0, parts.get(parts.length - 1)?.end ?? 0];
  }

  /** The host may be steps ahead. On the GPU, what it began at `time` begins once the earlier work is done. */
  reached(time: number): number {
    const earlier = this.queue.get(this.queuedBefore(time) - 1);
    if (earlier) return Math.max(time, earlier.done);
    // The first work may have stood in the queue behind work from before the recording.
    const first = this.queue.get(0)?.work;
    return time + (first?.call ? Math.max(Math.min(first.start, this.firstNs) - first.call.end, 0) : 0);
  }

  split(start: number, end: number): StepSplit {
    const [kernels = 0, withCommunication = 0, busy = 0] = ACTIVITIES.map((activity) =>
      this.covered[activity].within(start, end),
    );
    return {
      kernelsNs: kernels,
      communicationNs: withCommunication - kernels,
      copiesNs: busy - withCommunication,
      idleNs: end - start - busy,
    };
  }
}
