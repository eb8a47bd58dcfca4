import type { DetailedTrace } from "../model/trace.js";
import { lowerMedian } from "../support/outliers.js";
import type { Beat, HostBeat } from "./beat.js";
import { Coverage } from "./coverage.js";
import type { Device } from "./device.js";
import { OWN_SHARE } from "./profiler-cost.js";

/** The longest that getting from one call to the next takes in compiled code, and in Python. */
const MOST_DISPATCH_NS = { nsys: 40_000, pytorch: 100_000 };
/** A step of many launches has pauses too, as before its backward pass, that a graph would remove with the rest. */
export const PAUSE = { perLaunchNs: 2000, mostNs: 1_000_000 };

/** Long stretches between launches are the program's own work, apart from what any launch would cost. */
export function withHostWork(
  beats: Beat[],
  { tool, operators }: DetailedTrace,
  { stalls }: Device,
  launchesAStep: number,
): Beat[] {
  const isBetween = (beat: Beat): beat is HostBeat => beat.role === "dispatch" && !beat.call;
  const most = Math.max(MOST_DISPATCH_NS[tool], Math.min(launchesAStep * PAUSE.perLaunchNs, PAUSE.mostNs));
  const usual = lowerMedian(beats.filter((beat) => isBetween(beat) && beat.ns <= most).map(({ ns }) => ns));
  const pinning = new Coverage(operators.filter(({ name }) => name === "aten::pin_memory"));
  function ownWork(beat: HostBeat): HostBeat {
    const fills = (coverage: Coverage): boolean => 2 * coverage.within(beat.start, beat.end) > beat.end - beat.start;
    if (!fills(stalls["host-fault"])) return { ...beat, role: fills(pinning) ? "allocation" : "host-work" };
    return { ...beat, role: "faults", ns: beat.ns * OWN_SHARE.fault, faultNs: beat.ns * OWN_SHARE.fault };
  }
  return beats.flatMap((beat): Beat | Beat[] =>
    beat.role === "dispatch" && (!beat.call || beat.call !== beat.work.call) && beat.ns > most
      ? [
          ownWork({ ...beat, ns: beat.ns - usual, tracedNs: beat.tracedNs - usual }),
          { ...beat, ns: usual, tracedNs: usual },
        ]
      : beat,
  );
}
