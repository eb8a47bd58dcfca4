// A collective runs while no kernel computes. Its time includes the wait for the slowest of the other ranks.

import { durationOf } from "../../model/trace.js";
import { sum } from "../../support/collections.js";
import { edited, gpuBeats, launchingBeats, removed, totalNs } from "../beat.js";
import { type Cause, costliestNames, LEAST_GAIN } from "../remedy.js";

/** Where overlap has nothing left to hide them behind, collectives must take this share of a step for any advice. */
const DOMINANT = 0.15;

export const communication: Cause = ({ beats, steps, device, gainOf, sitesOf }) => {
  const collectives = gpuBeats(beats, device, "communication");
  if (collectives.length === 0) return null;
  const hidden = edited(beats, collectives, (beat) => ({
    ...removed(beat),
    offloaded: { engine: "network", ns: durationOf(beat.work) },
  }));
  const isOverlapped = gainOf(hidden) < LEAST_GAIN;
  const after = isOverlapped ? edited(beats, collectives, removed) : hidden;
  if (isOverlapped && gainOf(after) < DOMINANT) return null;
  const exposed = new Map(collectives.map(({ work, ns }) => [work, ns]));
  return {
    beats: after,
    evidence: () => ({
      id: "communication",
      isBound: true,
      count: collectives.length / steps,
      ns: totalNs(collectives) / steps,
      kernel:
        costliestNames(
          [...exposed],
          ([{ task }]) => task.name,
          ([, ns]) => ns,
        )[0] ?? null,
      isOverlapped: isOverlapped || 2 * totalNs(collectives) < sum([...exposed.keys()].map(durationOf)),
      sites: sitesOf(
        launchingBeats(beats).filter(({ work }) => exposed.has(work)),
        ({ work }) => exposed.get(work) ?? 0,
      ),
    }),
  };
};
