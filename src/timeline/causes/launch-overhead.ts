// The host takes longer to launch kernels than the GPU takes to run them. A graph launches them all with one call.

import { durationOf } from "../../model/trace.js";
import { lowerMedian } from "../../support/outliers.js";
import { type Beat, edited, isGpu, isHost, launchingBeats, totalNs } from "../beat.js";
import { callKind } from "../calls.js";
import { PAUSE } from "../long-pauses.js";
import type { Cause } from "../remedy.js";

/** A graph cannot hold a wait, and saves little on fewer launches than this between two. */
const LEAST_LAUNCHES = 8;
/** What the one call that launches a graph costs the host. */
const GRAPH_LAUNCH_NS = 8000;
/** Between two kernels of a graph. */
const NODE_GAP_NS = 300;

const isLaunchedAlone = ({ work: { call } }: Beat): boolean => call !== null && callKind(call.name) !== "graph";

/** A graph skips the host's code between its launches too, unless that makes data for the GPU. */
const isPause = ({ role, ns, work }: Beat): boolean =>
  role === "host-work" && ns < PAUSE.mostNs && work.task.kind !== "upload";

function stretchesBetweenWaits(beats: Beat[]): Beat[][] {
  const stretches: Beat[][] = [[]];
  for (const beat of beats) {
    if (isHost(beat) && beat.leftInQueue !== null && beat.role !== "full-queue") stretches.push([]);
    else if ((isGpu(beat) || beat.role === "dispatch" || isPause(beat)) && isLaunchedAlone(beat))
      stretches.at(-1)?.push(beat);
  }
  return stretches;
}

export const launchOverhead: Cause = ({ beats, steps, sitesOf }) => {
  const stretches = stretchesBetweenWaits(beats);
  const graphs = stretches.filter((stretch) => stretch.filter(isGpu).length >= LEAST_LAUNCHES);
  if (graphs.length === 0) return null;
  const starts = new Set(graphs.map((stretch) => stretch.find(isHost)));
  const captured = graphs.flat();
  return {
    beats: edited(beats, captured, (beat) =>
      isGpu(beat)
        ? { ...beat, gapNs: Math.min(beat.gapNs, NODE_GAP_NS) }
        : { ...beat, ns: starts.has(beat) ? GRAPH_LAUNCH_NS : 0 },
    ),
    evidence: () => ({
      id: "launch-overhead",
      count: captured.filter(isGpu).length / steps,
      ns: totalNs(captured.filter(isHost)) / steps,
      kernelNs: lowerMedian(captured.filter(isGpu).map(({ work }) => durationOf(work))),
      afterWaits: stretches.length > steps / 2 + 1,
      sites: sitesOf(launchingBeats(captured), ({ ns }) => Number(ns > 0)),
    }),
  };
};
