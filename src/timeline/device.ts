import { isCollective } from "../identity/library-name.js";
import type { StepSplit } from "../model/timeline.js";
import type { Task, Work, WorkKind } from "../model/trace.js";
import { remember } from "../support/collections.js";
import { Coverage, countBefore } from "./coverage.js";

/** Where two kinds of work overlap, the time counts for the earlier of these. */
export const ACTIVITIES = ["kernels", "communication", "copies"] as const;
export type Activity = (typeof ACTIVITIES)[number];

/** Serving a fault takes far longer than moving its pages, so moves this close together are one stall. */
const ONE_STALL_NS = 500_000;

/** The share of the work that must have its call, for the rest to be placed by it. */
const LEAST_CALLED = 0.1;

const isFault = ({ task }: Work): boolean => task.kind === "gpu-fault" || task.kind === "host-fault";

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

/** All the work of one GPU. */
export class Device {
  readonly queue: Queued[];
  /** Enough of its work has the call that queued it. */
  readonly hasCalls: boolean;
  /** For each activity, the time in which it or an earlier one ran. */
  readonly covered: Record<Activity, Coverage>;
  /** The time in which the GPU, or the host, stood still for pages of unified memory. */
  readonly stalls: Record<"gpu-fault" | "host-fault", Coverage>;
  private readonly activities = new Map<Task, Activity>();

  constructor(
    readonly number: number,
    readonly work: Work[],
    /** When the first work of any GPU started. */
    private readonly firstNs: number,
  ) {
    const computing = work.filter(({ task }) => task.kind === "kernel" || task.kind === "graph");
    const kernels = computing.filter((piece) => this.activityOf(piece) === "kernels");
    const copies = new Coverage(work);
    const communication = computing.length < work.length ? new Coverage(computing) : copies;
    this.covered = {
      kernels: kernels.length < computing.length ? new Coverage(kernels) : communication,
      communication,
      copies,
    };
    const stalls = (kind: WorkKind): Coverage =>
      new Coverage(
        work.filter(({ task }) => task.kind === kind),
        ONE_STALL_NS,
      );
    this.stalls = { "gpu-fault": stalls("gpu-fault"), "host-fault": stalls("host-fault") };
    const launched = work.filter((piece) => !isFault(piece));
    const early = launched.findIndex(({ call }) => call);
    this.hasCalls = early >= 0 && launched.filter(({ call }) => call).length > LEAST_CALLED * (launched.length - early);
    let [at, end] = [Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY];
    this.queue = launched.map((piece) => {
      at = this.hasCalls ? (piece.call?.start ?? at) : piece.start;
      const idleNs = Math.max(piece.start - end, 0);
      end = Math.max(end, piece.end);
      return { work: piece, at, done: 0, idleNs };
    });
    this.queue.sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at)));
    let done = Number.NEGATIVE_INFINITY;
    for (const queued of this.queue) queued.done = done = Math.max(done, queued.work.end);
  }

  activityOf({ task }: Work): Activity {
    return remember(this.activities, task, () => {
      if (task.kind !== "kernel") return task.kind === "graph" ? "kernels" : "copies";
      return isCollective(task.name) ? "communication" : "kernels";
    });
  }

  queuedBefore(time: number): number {
    return countBefore(this.queue.length, (at) => (this.queue[at] as Queued).at < time);
  }

  queuedIn(start: number, end: number): Queued[] {
    return this.queue.slice(this.queuedBefore(start), this.queuedBefore(end));
  }

  /** From its first work to its last. */
  get span(): [number, number] {
    const { starts, ends } = this.covered.copies;
    return [starts[0] ?? 0, ends.at(-1) ?? 0];
  }

  /** The host may be steps ahead. On the GPU, what it began at `time` begins once the earlier work is done. */
  reached(time: number): number {
    const earlier = this.queue[this.queuedBefore(time) - 1];
    if (earlier) return Math.max(time, earlier.done);
    // The first work may have stood in the queue behind work from before the recording.
    const first = this.queue[0]?.work;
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
