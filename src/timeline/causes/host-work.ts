// The host computes, loads or sleeps between two launches, for longer than the queued work lasts.

import { durationOf } from "../../model/trace.js";
import { edited, type HostBeat, isHost, removed, totalNs } from "../beat.js";
import { type Cause, costliestNames } from "../remedy.js";
import { roundTrips } from "../round-trips.js";
import { beatsOfCopies } from "../transfers.js";

/** Stretches that follow no wait compete with those that do, under this name. */
const NO_WAIT = "no wait";

export const hostWork: Cause = (scene) => {
  const { beats, steps, device, sitesOf } = scene;
  const waitBefore = new Map<HostBeat, HostBeat | undefined>();
  let wait: HostBeat | undefined;
  for (const beat of beats) {
    if (!isHost(beat)) wait = undefined;
    else if (beat.role === "wait" && beat.leftInQueue !== null) wait = beat;
    else if (beat.role === "host-work" && beat.ns > 0) waitBefore.set(beat, wait);
  }
  const stretches = [...waitBefore.keys()];
  if (stretches.length === 0) return null;
  // Work beside a busy GPU is not what to name.
  const idleIn = ({ start, end }: HostBeat): number => 1 + device.split(start, end).idleNs;
  // Work that moves to the GPU takes its round trip with it.
  const trips = roundTrips(scene).flatMap(({ copies, hostWorkNs }) =>
    hostWorkNs >= durationOf(copies[0]) / 2 ? copies : [],
  );
  return {
    beats: edited(beats, [...stretches, ...beatsOfCopies(beats, trips)], removed),
    evidence: () => {
      const sites = sitesOf(stretches, idleIn);
      const [main] = sites;
      const [usualWait] = costliestNames(stretches, (beat) => waitBefore.get(beat)?.call?.name ?? NO_WAIT, idleIn);
      const isLoader = /DataLoader|__getitems?__|collate/.test(`${main?.range} ${main?.function}`);
      // What a loader waits for is known: its workers.
      const sleepsIn = isLoader ? null : (main?.sleepsIn ?? null);
      return {
        id: "host-work",
        count: stretches.length / steps,
        ns: totalNs(stretches) / steps,
        isLoader,
        sleepsIn,
        isBound: sleepsIn !== null,
        wait: usualWait === NO_WAIT ? null : (usualWait ?? null),
        before: costliestNames(stretches, ({ work }) => work.call?.name, idleIn)[0] ?? null,
        sites,
      };
    },
  };
};
