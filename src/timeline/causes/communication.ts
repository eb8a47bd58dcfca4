// A collective runs while no kernel computes. What is known to be a wait for another rank stays.

import { durationOf } from "../../model/trace.js";
import { sum } from "../../support/collections.js";
import { edited, type GpuBeat, gpuBeats, launchingBeats, removed } from "../beat.js";
import { type Cause, costliestNames, LEAST_GAIN } from "../remedy.js";

/** Where overlap has nothing left to hide them behind, collectives must take this share of a step for any advice. */
const DOMINANT = 0.15;

const transferNs = ({ late, work }: GpuBeat): number => late?.shortestNs ?? durationOf(work);
const onlyWaiting = (beat: GpuBeat): GpuBeat => ({ ...removed(beat), ns: beat.late?.ns ?? 0 });

export const communication: Cause = ({ beats, steps, device, gainOf, sitesOf }) => {
  const collectives = gpuBeats(beats, device, "communication");
  if (collectives.length === 0) return null;
  const hidden = edited(beats, collectives, (beat) => ({
    ...onlyWaiting(beat),
    offloaded: { engine: "network", ns: transferNs(beat) },
  }));
  const isOverlapped = gainOf(hidden) < LEAST_GAIN;
  const after = isOverlapped ? edited(beats, collectives, onlyWaiting) : hidden;
  if (isOverlapped && gainOf(after) < DOMINANT) return null;
  const exposed = new Map(collectives.map(({ work, ns, late }) => [work, ns - (late?.ns ?? 0)]));
  const exposedNs = sum([...exposed.values()]);
  return {
    beats: after,
    evidence: () => ({
      id: "communication",
      isBound: true,
      count: collectives.length / steps,
      ns: exposedNs / steps,
      kernel:
        costliestNames(
          [...exposed],
          ([{ task }]) => task.name,
          ([, ns]) => ns,
        )[0] ?? null,
      isOverlapped: isOverlapped || 2 * exposedNs < sum(collectives.map(transferNs)),
      sites: sitesOf(
        launchingBeats(beats).filter(({ work }) => exposed.has(work)),
        ({ work }) => exposed.get(work) ?? 0,
      ),
    }),
  };
};
