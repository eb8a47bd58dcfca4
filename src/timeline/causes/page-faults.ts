// Unified memory moves a few pages at a time, when they are touched, and whoever touched them stands still meanwhile.
import { sum } from "../../support/collections.js";
import { Coverage } from "../coverage.js";
import { isFault } from "../device.js";
import { type Cause, edited, isGpu, isHost, linkBytesPerNs, longest } from "../remedy.js";
import type { Beat } from "../replay.js";

/** Serving a fault takes far longer than moving its pages, so moves this close together are one stall. */
const ONE_STALL_NS = 500_000;
/** The rest of a stall is the work that would be done on those pages anyway. */
const WASTED = { gpu: 0.95, host: 0.8 };

export const pageFaults: Cause = (scene) => {
  const { beats, steps, device, sitesOf } = scene;
  const faults = device.work.filter(isFault);
  if (faults.length === 0) return null;
  const sideOf = (kind: string): { stalls: Coverage; bytesPerNs: number; moves: number } => {
    const moves = faults.filter(({ task }) => task.kind === kind);
    const stalls = new Coverage(moves, ONE_STALL_NS);
    const ns = sum(stalls.parts.map(({ start, end }) => end - start)) || 1;
    return { stalls, bytesPerNs: sum(moves.map(({ bytes }) => bytes)) / ns, moves: moves.length / ns };
  };
  const sides = { gpu: sideOf("gpu-fault"), host: sideOf("host-fault") };
  const side = (beat: Beat): keyof typeof sides => (isGpu(beat) ? "gpu" : "host");
  const stallIn = (beat: Beat): number => {
    const { start, end } = isGpu(beat) ? beat.work : beat;
    return Math.min(sides[side(beat)].stalls.within(start, end), beat.ns);
  };
  const stalled = beats.filter((beat) => (isGpu(beat) || !beat.call) && stallIn(beat) > 0);
  const bytesIn = (beat: Beat): number => stallIn(beat) * sides[side(beat)].bytesPerNs;
  return {
    // A prefetch still moves the bytes, at the speed of the link.
    beats: edited(beats, stalled, (beat) => ({
      ...beat,
      ns: beat.ns - Math.max(stallIn(beat) * WASTED[side(beat)] - bytesIn(beat) / linkBytesPerNs(scene), 0),
    })),
    evidence: () => ({
      id: "page-faults",
      count: sum(stalled.map((beat) => stallIn(beat) * sides[side(beat)].moves)) / steps,
      ns: sum(stalled.map(stallIn)) / steps,
      bytes: Math.round(sum(stalled.map(bytesIn)) / steps),
      kernel: longest(stalled.filter(isGpu), ({ work }) => work.task.name, stallIn)[0] ?? null,
      onHost: stalled.some(isHost),
      sites: sitesOf(stalled.filter(isHost), stallIn),
    }),
  };
};
