// A collective ends on all ranks together, so it is shortest on the last to arrive. The others spend the rest waiting.

import type { HostWork } from "../../model/timeline.js";
import { durationOf } from "../../model/trace.js";
import { groupBy, mean, sum } from "../../support/collections.js";
import { type Beat, edited, type GpuBeat, gpuBeats, hostBeats, totalNs } from "../beat.js";
import type { Cause, Scene } from "../remedy.js";
import { hostWork } from "./host-work.js";

/** A collective's mean over its shortest time, beyond what the network's noise gives. */
const FAR_LONGER = 1.5;
/** In a step with under this share of the mean wait, this rank is the late one. */
const HARDLY_WAITS = 0.1;

/** Marks the waits. Collectives are the same if they have one kernel, at one place in steps that have as many. */
export function withLateRanks({ beats, device, stepOf }: Pick<Scene, "beats" | "device" | "stepOf">): Beat[] {
  const placed = [...groupBy(gpuBeats(beats, device, "communication"), ({ work }) => stepOf(work)).values()].flatMap(
    (step) =>
      step.map((beat, at) => ({ beat, key: [at, step.length, beat.work.task.name, beat.work.task.grid].join() })),
  );
  const shortest = new Map<GpuBeat, number>();
  for (const same of groupBy(placed, ({ key }) => key).values()) {
    const times = same.map(({ beat }) => durationOf(beat.work));
    const least = Math.min(...times);
    if (mean(times) > FAR_LONGER * least) for (const { beat } of same) shortest.set(beat, least);
  }
  return edited(beats, [...shortest.keys()], (beat) => {
    const shortestNs = shortest.get(beat) ?? 0;
    return { ...beat, late: { shortestNs, ns: Math.min(beat.ns, durationOf(beat.work) - shortestNs) } };
  });
}

export const lateRank: Cause = (scene) => {
  const { beats, steps, device, stepOf } = scene;
  const waitingIn = (some: Beat[]): GpuBeat[] => gpuBeats(some, device, "communication").filter(({ late }) => late);
  const waitedNs = (some: Beat[]): number => sum(waitingIn(some).map(({ late }) => late?.ns ?? 0));
  const [waiting, ns] = [waitingIn(beats), waitedNs(beats) / steps];
  if (ns === 0) return null;
  const onTime = edited(beats, waiting, ({ late = { shortestNs: 0, ns: 0 }, ...beat }) => ({
    ...beat,
    ns: beat.ns - late.ns,
    late: { ...late, ns: 0 },
  }));
  // The steps in which this rank does not wait show what makes a rank late.
  const all = [...groupBy(beats, ({ work }) => stepOf(work)).values()].filter((step) => waitingIn(step).length > 0);
  const isLast = (step: Beat[]): boolean => waitedNs(step) < HARDLY_WAITS * ns;
  const [last, early] = [all.filter(isLast), all.filter((step) => !isLast(step))];
  const explains = (part: (step: Beat[]) => Beat[]): boolean =>
    last.length > 0 && mean(last.map(part).map(totalNs)) - mean(early.map(part).map(totalNs)) > ns / 2;
  const own = explains((step) => hostBeats(step, "host-work"))
    ? hostWork({ ...scene, beats: last.flat(), steps: last.length })
    : null;
  return {
    beats: (own && hostWork({ ...scene, beats: onTime })?.beats) ?? onTime,
    evidence: () => ({
      id: "late-rank",
      isBound: true,
      count: waiting.length / steps,
      ns,
      shortestNs: sum(waiting.map(({ late }) => late?.shortestNs ?? 0)) / steps,
      hostWork: (own?.evidence() as HostWork | undefined) ?? null,
      computesMore: explains((step) => gpuBeats(step, device, "kernels")),
      sites: [],
    }),
  };
};
