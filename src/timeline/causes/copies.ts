// Copies take the GPU's time while no kernel runs, and one with pageable memory holds the host up as well.

import type { StepEvidence } from "../../model/timeline.js";
import { durationOf, type Work } from "../../model/trace.js";
import { distinct, rankBy, sum } from "../../support/collections.js";
import { type Beat, edited, isGpu, launchingBeats, removed } from "../beat.js";
import { type Cause, LEAST_GAIN, type Remedy, type Scene } from "../remedy.js";
import { roundTrips } from "../round-trips.js";
import { beatsOfCopies, crossesLink, isBulkCopy, linkBytesPerNs } from "../transfers.js";

type Evidence = Extract<StepEvidence, { id: "copies" }>;

/** Fewer small copies a step are the odd argument or result, and their cost is a wait's. */
const LEAST_SMALL_COPIES = 10;
/** Where no change of schedule helps, copies must take this share of a step before moving less data is advised. */
const DOMINANT = { "in-place": 0.2, shrink: 0.4 };

/** By most of their time. Null where the trace does not say, as ROCm's do not. */
function isPageable(copies: Work[]): boolean | null {
  if (copies.every((copy) => crossesLink(copy) && copy.task.pageable === undefined)) return null;
  return 2 * sum(copies.filter(({ task }) => task.pageable).map(durationOf)) > sum(copies.map(durationOf));
}

function remedyFor(scene: Scene, remedy: Evidence["remedy"], copies: Work[], edit: (beat: Beat) => Beat): Remedy {
  const { beats, steps, sitesOf } = scene;
  const own = beatsOfCopies(beats, copies);
  const [ns, bytes] = [sum(copies.map(durationOf)), sum(copies.map((copy) => copy.bytes))];
  return {
    beats: edited(beats, own, edit),
    evidence: () => ({
      id: "copies",
      remedy,
      isBound: remedy === "shrink" || remedy === "in-place",
      pageable: isPageable(copies),
      count: copies.length / steps,
      ns: ns / steps,
      bytes: Math.round(bytes / steps),
      bytesPerSecond: Math.round((1e9 * bytes) / Math.max(ns, 1)),
      directions: distinct(copies.map(({ task }) => task.kind)) as Evidence["directions"],
      sites: sitesOf(launchingBeats(own), ({ work }) => durationOf(work)),
    }),
  };
}

/** Pinned memory makes a copy faster, and lets it run on an engine of its own, one for each direction, beside the kernels. */
function rescheduled(scene: Scene, copies: Work[]): Remedy {
  const pinnedNs = (work: Work): number =>
    crossesLink(work) && work.task.pageable !== false && work.bytes > 0
      ? Math.min(durationOf(work), work.bytes / linkBytesPerNs(scene.trace, scene.device))
      : durationOf(work);
  const pageable = copies.filter(({ task }) => task.pageable);
  const overlap = remedyFor(scene, isPageable(copies) ? "pin-and-overlap" : "overlap", copies, (beat) => {
    if (!isGpu(beat)) return beat.role === "wait" ? removed(beat) : beat;
    return { ...removed(beat), offloaded: { engine: beat.work.task.kind, ns: pinnedNs(beat.work) } };
  });
  // Input can be sent ahead, but the host waits for a result because it needs it.
  if (!isPageable(copies) || !copies.some(({ task }) => task.kind === "download")) return overlap;
  const pin = remedyFor(scene, "pin", pageable, (beat) => {
    if (isGpu(beat)) return { ...beat, ns: Math.min(beat.ns, pinnedNs(beat.work)) };
    return beat.role === "wait" ? { ...beat, ns: 0 } : beat;
  });
  return scene.gainOf(pin.beats) >= Math.max(scene.gainOf(overlap.beats) / 2, LEAST_GAIN) ? pin : overlap;
}

export const copies: Cause = (scene) => {
  const { beats, steps, gainOf } = scene;
  const all = beats.filter(isGpu).map(({ work }) => work);
  const awaited = new Set(beats.filter(({ role }) => role === "wait").map(({ work }) => work));
  const bulk = all.filter((work) => isBulkCopy(work) || work.task.kind === "peer-copy");
  const small = all.filter(
    (work) => crossesLink(work) && !isBulkCopy(work) && (work.task.kind === "upload" || !awaited.has(work)),
  );
  const onGpu = all.filter(({ task }) => task.kind === "device-copy");
  const withoutBytes = (beat: Beat): Beat => (isGpu(beat) ? { ...beat, ns: 0 } : beat);
  const bounded = (remedy: keyof typeof DOMINANT, chosen: Work[]): Remedy[] =>
    [remedyFor(scene, remedy, chosen, withoutBytes)].filter((one) => gainOf(one.beats) >= DOMINANT[remedy]);

  // A host that has no time to change the data sends back what it got.
  const unchanged = roundTrips(scene).flatMap(({ copies: [down, up], hostWorkNs }) =>
    down.bytes > 0 && down.bytes === up.bytes && hostWorkNs < durationOf(down) / 2 ? [down, up] : [],
  );
  const remedies: Remedy[] = [];
  if (unchanged.length > 0) remedies.push(remedyFor(scene, "keep", unchanged, removed));
  if (bulk.length > 0) {
    const overlap = rescheduled(scene, bulk);
    remedies.push(...(gainOf(overlap.beats) >= LEAST_GAIN ? [overlap] : bounded("shrink", bulk)));
  }
  if (small.length >= LEAST_SMALL_COPIES * steps && 3 * small.length >= all.length)
    remedies.push(remedyFor(scene, "batch", small, removed));
  if (onGpu.length > 0) remedies.push(...bounded("in-place", onGpu));
  return rankBy(remedies, (remedy) => gainOf(remedy.beats))[0] ?? null;
};
