// The profiler converts the GPU's clock to the host's, and on some machines is off by milliseconds.

import type { Call, Work } from "../model/trace.js";
import type { Rows } from "../model/trace-rows.js";
import { lowerMedian } from "../support/outliers.js";
import { callKind } from "./calls.js";
import { startedBefore } from "./coverage.js";

/** A smaller error changes no gain. */
const LEAST_ERROR_NS = 10_000;
/** A few records may be joined to the wrong call. */
const ODD_ONE_IN = 500;

/** How long after the host had a download's data the download seems to end. */
function overrun({ task, end, call }: Work, calls: Rows<Call>): number[] {
  if (!call) return [];
  if (task.pageable || callKind(call.name) === "copy") return [end - call.end];
  const next = calls.get(startedBefore(calls, call.end));
  return next?.thread === call.thread && /(?:Stream|Device)Synchronize/.test(next.name) ? [end - next.end] : [];
}

/** One GPU's work, moved in time so that none starts before its call, or ends after the wait for it. */
export function onHostClock(work: Rows<Work>, calls: Rows<Call>): Rows<Work> {
  const lags = new Float64Array(work.length);
  const overruns: number[] = [];
  let called = 0;
  for (const piece of work) {
    if (piece.call) lags[called++] = piece.start - piece.call.start;
    if (piece.task.kind === "download") overruns.push(...overrun(piece, calls));
  }
  const leastLag = lags.subarray(0, called).sort()[Math.floor(called / ODD_ONE_IN)] ?? 0;
  const late = Math.min(leastLag, Math.max(lowerMedian(overruns), 0));
  if (Math.abs(late) < LEAST_ERROR_NS) return work;
  return work.map((piece) => ({ ...piece, start: piece.start - late, end: piece.end - late }));
}
