import type { Span, Work } from "../model/trace.js";

interface Timed {
  /** Without the profiler's estimated cost. */
  ns: number;
  tracedNs: number;
  /** The part of `ns` that goes to page faults. */
  faultNs: number;
  /** For the host's beats: the work that they lead to, or the last that was queued before a wait. */
  work: Work;
}

/** `dispatch` is what any launch costs; a `full-queue` holds the host back only while the GPU has plenty to do. */
export interface HostBeat extends Timed {
  role: "dispatch" | "host-work" | "allocation" | "wait" | "full-queue" | "faults";
  start: number;
  end: number;
  /** Those that may have been at work, the likeliest first. */
  threads: number[];
  call: Span | null;
  /** If set, the host first waits until all but this many of the pieces of work queued so far are done. */
  leaves: number | null;
}

/** `ns` is the time that the work adds to the GPU's: what ran beside other work is left out. */
export interface GpuBeat extends Timed {
  role: "gpu";
  /** From its call to its start, on an idle GPU. */
  latencyNs: number;
  /** From the work before it to its start, when it was queued in time. */
  gapNs: number;
  /** A remedy has moved it to a copy engine or the network, where it takes this long. */
  aside?: { engine: string; ns: number };
}

export type Beat = HostBeat | GpuBeat;

/** How long these beats take as a loop that has settled, and so the second time round. */
export function replay(beats: readonly Beat[]): number {
  const finished: number[] = [];
  const engines = new Map<string, number>();
  let [host, gpu] = [0, 0];
  const lap = (): number => {
    engines.clear();
    for (const beat of beats) {
      if (beat.role === "gpu") {
        gpu = Math.max(gpu + beat.gapNs, host + beat.latencyNs) + beat.ns;
        finished.push(gpu);
        if (beat.aside) engines.set(beat.aside.engine, (engines.get(beat.aside.engine) ?? 0) + beat.aside.ns);
      } else {
        const awaited = beat.leaves === null ? 0 : (finished[finished.length - 1 - beat.leaves] ?? 0);
        host = Math.max(host, awaited) + beat.ns;
      }
    }
    return gpu;
  };
  const [first, hostFirst] = [lap(), host];
  return Math.max(lap() - first, host - hostFirst, ...engines.values());
}

/** The beat as if it had never happened. Work keeps its place in the queue, which waits count by. */
export function removed<T extends Beat>(beat: T): T {
  return beat.role === "gpu" ? { ...beat, ns: 0, gapNs: 0, latencyNs: 0 } : { ...beat, ns: 0, leaves: null };
}
