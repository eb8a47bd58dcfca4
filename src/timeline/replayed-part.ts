import type { Interval } from "../model/trace.js";
import { mean, rankBy } from "../support/collections.js";
import type { Device } from "./device.js";
import type { Step } from "./steps.js";

/** Steps repeat, so causes are sought in only so many launches. That also keeps a stored trace small. */
const REPLAYED = { launches: 10_000, leastSteps: 2, mostLaunches: 100_000 };
/** Steps that take under this share of the mean one lack what makes it long. */
const LEAST_OF_MEAN = 0.9;

interface ReplayedPart {
  chosen: Step[];
  /** Of the host's time. */
  stretches: Interval[];
  /** How many steps the stretches hold, which may be a fraction. */
  steps: number;
}

/** Some steps from the middle, or else around the longest, as the stretches of the host's time that they fill. */
export function replayedPart(steady: Step[], device: Device): ReplayedPart {
  const launches = mean(steady.map((step) => step.launches));
  const count = Math.min(Math.max(Math.floor(REPLAYED.launches / launches), REPLAYED.leastSteps), steady.length);
  const from = (first: number): Step[] =>
    steady.slice(Math.max(Math.min(first, steady.length - count), 0)).slice(0, count);
  const meanNs = (some: Step[]): number => mean(some.map(({ ns }) => ns));
  const middle = from((steady.length - count) >> 1);
  const longest = steady.indexOf(rankBy(steady, ({ ns }) => ns)[0] as Step);
  const chosen = meanNs(middle) >= LEAST_OF_MEAN * meanNs(steady) ? middle : from(longest - (count >> 1));
  const stretches: Interval[] = [];
  for (const { start, end } of chosen) {
    const last = stretches.at(-1);
    if (last?.end === start) last.end = end;
    else stretches.push({ start, end });
  }
  if (count * launches <= REPLAYED.mostLaunches) return { chosen, stretches, steps: count };
  // Even the fewest steps are too long, so a part of the first stands for them.
  const start = chosen[0]?.start ?? 0;
  const first = device.queuedBefore(start);
  const end = Math.min(device.queue.get(first + REPLAYED.mostLaunches)?.at ?? Number.MAX_VALUE, stretches[0]?.end ?? 0);
  return {
    chosen,
    stretches: [{ start, end: Math.max(end, start + 1) }],
    steps: (device.queuedBefore(end) - first || 1) / launches,
  };
}
