// Copies take the GPU's time while no kernel runs, and one with pageable memory holds the host up as well.
import type { StepEvidence } from "../../model/timeline.js";
import type { Work } from "../../model/trace.js";
import { distinct, rankBy, sum } from "../../support/collections.js";
import {
  type Cause,
  crossesLink,
  durationOf,
  edited,
  isBulkCopy,
  isGpu,
  isHost,
  LEAST_GAIN,
  linkBytesPerNs,
  type Remedy,
  type Scene,
} from "../remedy.js";
import { type Beat, removed } from "../replay.js";

type Evidence = Extract<StepEvidence, { id: "copies" }>;

/** Fewer small copies a step are the odd argument or result, and their cost is a wait's. */
const MANY = 10;
/** Where no change of schedule helps, copies must take this share of a step before moving less data is advised. */
const DOMINANT = { "in-place": 0.2, shrink: 0.4 };

function remedyFor(scene: Scene, remedy: Evidence["remedy"], copies: Work[], edit: (beat: Beat) => Beat): Remedy {
  const { beats, steps, sitesOf } = scene;
  const chosen = new Set(copies);
  const own = beats.filter(({ role, work }) => chosen.has(work) && role !== "host-work" && role !== "allocation");
  const [ns, bytes] = [sum(copies.map(durationOf)), sum(copies.map((copy) => copy.bytes))];
  return {
    beats: edited(beats, own, edit),
    isBound: remedy === "shrink" || remedy === "in-place",
    evidence: () => ({
      id: "copies",
      remedy,
      count: copies.length / steps,
      ns: ns / steps,
      bytes: Math.round(bytes / steps),
      bytesPerSecond: Math.round((1e9 * bytes) / Math.max(ns, 1)),
      directions: distinct(copies.map(({ task }) => task.kind)) as Evidence["directions"],
      sites: sitesOf(
        own.filter(isHost).filter(({ call, work }) => call === work.call),
        ({ work }) => durationOf(work),
      ),
    }),
  };
}

/** From pinned memory, each direction has an engine of its own that works beside the kernels. */
function overlapped(scene: Scene, copies: Work[]): Remedy {
  const pageable = copies.filter(({ task }) => task.pageable);
  const remedy = 2 * sum(pageable.map(durationOf)) > sum(copies.map(durationOf)) ? "pin" : "overlap";
  return remedyFor(scene, remedy, copies, (beat) => {
    if (!isGpu(beat)) return beat.role === "wait" ? removed(beat) : beat;
    const { task, bytes } = beat.work;
    const ns = Math.min(durationOf(beat.work), task.pageable ? bytes / linkBytesPerNs(scene) : Number.MAX_VALUE);
    return { ...removed(beat), aside: { engine: task.kind, ns } };
  });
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

  const overlap = bulk.length > 0 ? overlapped(scene, bulk) : null;
  const remedies = [
    ...(overlap ? (gainOf(overlap.beats) >= LEAST_GAIN ? [overlap] : bounded("shrink", bulk)) : []),
    ...(small.length >= MANY * steps && 3 * small.length >= all.length
      ? [remedyFor(scene, "batch", small, removed)]
      : []),
    ...(onGpu.length > 0 ? bounded("in-place", onGpu) : []),
  ];
  return rankBy(remedies, (remedy) => gainOf(remedy.beats))[0] ?? null;
};
