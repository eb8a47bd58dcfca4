import type { Work } from "../model/trace.js";
import type { GpuBeat } from "./beat.js";
import type { Coverage } from "./coverage.js";
import { ACTIVITIES, type Device, type Queued } from "./device.js";
import { OWN_SHARE } from "./profiler-cost.js";

/** The host's and the GPU's clocks agree to about this. */
export const CLOCK_SLACK_NS = 3000;
/** Between two kernels that were both queued in time. */
const QUEUED_GAP_NS = 1000;
/** Work that starts later than this after its call was held up by something other than the host. */
export const MOST_LATENCY_NS = 50_000;

/** For each piece of work, the time in which nothing ran that started before it or counts before it. */
export function exposedTimes(device: Device, queued: Queued[]): Map<Work, number> {
  const ends = ACTIVITIES.map(() => Number.NEGATIVE_INFINITY);
  const inOrder = queued.map(({ work }) => work).sort((a, b) => a.start - b.start);
  return new Map(
    inOrder.map((work) => {
      const rank = ACTIVITIES.indexOf(device.activityOf(work));
      const [start, above] = [Math.max(work.start, ends[rank] ?? 0), ACTIVITIES[rank - 1]];
      ends[rank] = Math.max(start, work.end);
      return [work, Math.max(work.end - start, 0) - (above ? device.covered[above].within(start, work.end) : 0)];
    }),
  );
}

export function gpuBeat(
  { work, idleNs }: Queued,
  issued: number,
  exposedNs: number,
  { stalls }: Device,
  others: Pick<Coverage, "within">,
): GpuBeat {
  const [delay, gap] = [Math.max(work.start - issued, 0), Number.isFinite(idleNs) ? idleNs : 0];
  const wasLate = gap > 0 && issued + CLOCK_SLACK_NS > work.start - gap;
  const lateNs = wasLate ? Math.min(Math.max(delay - MOST_LATENCY_NS, 0), gap) : 0;
  const othersNs = (wasLate ? lateNs > 0 : gap > MOST_LATENCY_NS) ? others.within(work.start - gap, work.start) : 0;
  const heldNs = Math.max(lateNs - othersNs, 0);
  const stalled = Math.min(stalls["gpu-fault"].within(work.start, work.end), exposedNs);
  const faultNs = stalled * OWN_SHARE.fault;
  return {
    role: "gpu",
    work,
    tracedNs: exposedNs + heldNs,
    ns: exposedNs + heldNs - stalled + faultNs,
    faultNs,
    othersNs,
    gapNs: wasLate ? Math.min(gap, QUEUED_GAP_NS) : gap - othersNs,
    latencyNs: wasLate ? delay - lateNs : Math.min(delay, CLOCK_SLACK_NS),
  };
}
