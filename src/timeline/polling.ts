// A host can wait without a call that waits: it asks again and again whether the GPU is done.

import type { Span } from "../model/trace.js";
import type { Device } from "./device.js";

const QUERY = /(?:Event|Stream)Query/;
/** An allocator or a watchdog asks too, but about once for each thing that it waits for. */
const LEAST_QUERIES = 4;

/** A run of queries, as one call. */
interface Poll extends Span {
  isPoll: true;
}

/** One thread's calls, with a poll for each run of queries that began on a busy GPU and ended on an empty queue. */
export function withPolls(calls: Span[], device: Device): (Span | Poll)[] {
  const merged: (Span | Poll)[] = [];
  for (let [from, to] = [0, 1]; from < calls.length; from = to++) {
    const first = calls[from] as Span;
    while (QUERY.test(first.name) && calls[to]?.name === first.name) to++;
    const { end } = calls[to - 1] as Span;
    const done = to - from >= LEAST_QUERIES ? device.reached(first.start) : first.start;
    if (done > first.start && done <= end) merged.push({ ...first, end, isPoll: true });
    else for (const call of calls.slice(from, to)) merged.push(call);
  }
  return merged;
}
