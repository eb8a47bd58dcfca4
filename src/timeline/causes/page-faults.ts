// Unified memory moves a few pages at a time, when they are touched, and whoever touched them stands still meanwhile.

import { sum } from "../../support/collections.js";
import { type Beat, edited, isGpu, isHost } from "../beat.js";
import { startedBefore } from "../coverage.js";
import { type Cause, costliestNames } from "../remedy.js";
import { linkBytesPerNs } from "../transfers.js";

/** A prefetch must also remap every page. These shares of a pinned copy's speed are from two programs on an H200. */
const PREFETCH_SPEED = { toGpu: 0.8, toHost: 0.15 };

export const pageFaults: Cause = ({ trace, beats, steps, device, sitesOf }) => {
  const stalled = beats.filter(({ faultNs }) => faultNs > 0);
  if (stalled.length === 0) return null;
  const movesIn = (beat: Beat): number[] => {
    const [{ start, end }, kind] = isGpu(beat) ? [beat.work, "gpu-fault"] : [beat, "host-fault"];
    const during = device.work.slice(startedBefore(device.work, start), startedBefore(device.work, end));
    return [...during].filter(({ task }) => task.kind === kind).map(({ bytes }) => bytes);
  };
  const prefetchNs = (beat: Beat): number =>
    sum(movesIn(beat)) / (PREFETCH_SPEED[isGpu(beat) ? "toGpu" : "toHost"] * linkBytesPerNs(trace, device));
  const faultNs = (beat: Beat): number => beat.faultNs;
  return {
    beats: edited(beats, stalled, (beat) => ({ ...beat, ns: beat.ns - Math.max(beat.faultNs - prefetchNs(beat), 0) })),
    evidence: () => {
      const moves = stalled.flatMap(movesIn);
      return {
        id: "page-faults",
        count: moves.length / steps,
        ns: sum(stalled.map(faultNs)) / steps,
        bytes: Math.round(sum(moves) / steps),
        kernel: costliestNames(stalled.filter(isGpu), ({ work }) => work.task.name, faultNs)[0] ?? null,
        onHost: stalled.some(isHost),
        sites: sitesOf(stalled.filter(isHost)),
      };
    },
  };
};
