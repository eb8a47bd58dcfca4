import { PROFILER_STEP } from "../input/trace-spans.js";
import type { Steps } from "../model/timeline.js";
import type { Span, Trace } from "../model/trace.js";
import { groupBy, type NonEmpty, rankBy } from "../support/collections.js";
import { memoised } from "../support/text.js";
import type { Device } from "./device.js";
import { middleOf } from "./median.js";
import { repeatingLaunches } from "./repeating-launches.js";

/** When the host began each step, and then when it ended the last. */
export interface StepMarks extends Pick<Steps, "marker" | "range"> {
  times: number[];
  /** The range fills its step, so it says nothing about where in a step something is. */
  fills?: boolean;
}

const NAMES_A_STEP = /(?<![a-z.])(?:step|iter|iteration|frame|batch|request)(?![a-z])/i;
/** Time between ranges belongs to the step, and is unknown after the last. Up to this share of a step, it may be missed. */
const NEGLIGIBLE = 0.02;

const withoutNumbers = memoised((name) => name.replace(/\d+/g, "N"));

function timesOf(ranges: NonEmpty<Span>): number[] {
  const starts = ranges.map(({ start }) => start);
  const between = middleOf(ranges.slice(1).map(({ start }, at) => start - (ranges[at] as Span).end));
  const isWhole = between <= NEGLIGIBLE * middleOf(ranges.map(({ start, end }) => end - start));
  return isWhole ? [...starts, (ranges.at(-1) as Span).end] : starts;
}

export function launchesBetween(times: number[], device: Device): number[] {
  const counts = times.map((time) => device.queuedBefore(time));
  return counts.slice(1).map((count, at) => count - (counts[at] ?? 0));
}

/** The ranges of one name on one thread, without those inside another of them. */
function repeatedRanges(ranges: Span[]): NonEmpty<Span>[] {
  return [...groupBy(ranges, ({ name, thread }) => `${thread} ${withoutNumbers(name)}`).values()].map((same) => {
    let end = Number.NEGATIVE_INFINITY;
    return same.filter((range) => {
      const isOutermost = range.start >= end;
      end = Math.max(end, range.end);
      return isOutermost;
    }) as NonEmpty<Span>;
  });
}

export function findStepMarks(trace: Trace, device: Device): StepMarks {
  const all = device.queue.length;
  const candidates = repeatedRanges(trace.ranges).map((ranges) => {
    const name = withoutNumbers(ranges[0].name);
    const times = timesOf(ranges);
    const launches = launchesBetween(times, device);
    const spanned = device.queuedBefore((ranges.at(-1) as Span).end) - device.queuedBefore(ranges[0].start);
    return { ranges, name, times, launches, spanned, isNamed: NAMES_A_STEP.test(name.replace(/\B[A-Z]/g, " $&")) };
  });
  const [profiled] = rankBy(
    candidates.filter(({ name, spanned }) => PROFILER_STEP.test(name) && spanned > 0),
    ({ spanned }) => spanned,
  );
  if (profiled) {
    const { ranges } = profiled;
    return {
      marker: "profiler",
      range: null,
      times: [...ranges.map(({ start }) => start), (ranges.at(-1) as Span).end],
    };
  }
  // Any range that comes once a step marks it. One that comes more often is a part of it.
  const loops = candidates.filter(({ ranges, launches, spanned, isNamed }) => {
    const usual = middleOf(launches);
    const alike = launches.filter((count) => Math.abs(count - usual) <= usual / 4).length;
    const isEven = ranges.length > 2 && 4 * alike >= 3 * launches.length;
    return usual > 0 && ranges.length > 1 && (isNamed ? 4 * spanned >= all : isEven && 2 * spanned >= all);
  });
  const named = loops.filter(({ isNamed }) => isNamed);
  const [loop] = rankBy(named.length > 0 ? named : loops, ({ ranges }) => -ranges.length);
  if (loop) {
    const isOneName = loop.ranges.every(({ name }) => name === loop.ranges[0].name);
    return {
      marker: "range",
      range: isOneName ? loop.ranges[0].name : loop.name,
      times: loop.times,
      fills: loop.times.length > loop.ranges.length,
    };
  }
  const times = repeatingLaunches(trace, device);
  if (times) return { marker: "launches", range: null, times };
  const first = device.queue.get(device.queue.findIndex(({ at }) => Number.isFinite(at)));
  const last = device.queue.get(all - 1);
  return { marker: "none", range: null, times: [first?.at ?? 0, (last?.work.call?.end ?? last?.at ?? 0) + 1] };
}
