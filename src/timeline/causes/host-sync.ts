// The wait itself is free, since the GPU is busy. But it ends with the queue empty, and the GPU idles until it refills.

import { durationOf } from "../../model/trace.js";
import { sum } from "../../support/collections.js";
import { edited, hostBeats, removed } from "../beat.js";
import { type Cause, callCount, costliestNames } from "../remedy.js";
import { isBulkCopy } from "../transfers.js";

export const hostSync: Cause = ({ beats, steps, sitesOf }) => {
  const waits = hostBeats(beats, "wait").filter(({ leftInQueue, work }) => leftInQueue !== null && !isBulkCopy(work));
  // A host that touches managed memory has to wait for it.
  if (waits.length === 0 || beats.some(({ role }) => role === "faults")) return null;
  // A value that nobody waits for need not be fetched either.
  const fetched = new Set(waits.map(({ work }) => work).filter(({ task }) => task.kind === "download"));
  const fetches = beats.filter(({ role, work }) => (role === "gpu" || role === "dispatch") && fetched.has(work));
  // A copy and the wait straight after it stop the host once.
  const stops = [...new Map(waits.map((wait) => [wait.work, wait])).values()];
  return {
    beats: edited(beats, [...waits, ...fetches], removed),
    evidence: () => ({
      id: "host-sync",
      count: callCount(stops) / steps,
      ns: sum(waits.map(durationOf)) / steps,
      calls: costliestNames(waits, ({ call }) => call?.name, durationOf),
      readsBack: 2 * fetched.size >= stops.length,
      sendsData: 2 * stops.filter(({ work }) => work.task.kind === "upload").length >= stops.length,
      sites: sitesOf(stops, () => 1),
    }),
  };
};
