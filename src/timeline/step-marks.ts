import { PROFILER_STEP } from "../input/trace-spans.js";
import type { Steps } from "../model/timeline.js";
import type { Span, Trace } from "../model/trace.js";
import { countBefore } from "../model/trace-rows.js";
import { distinct, groupBy, type NonEmpty, rankBy } from "../support/collections.js";
import { lowerMedian } from "../support/outliers.js";
import { memoised } from "../support/text.js";
import type { Device } from "./device.js";
import { repeatingLaunches } from "./repeating-launches.js";

/** When the host began each step, and then when it ended the last. */
export interface StepMarks extends Pick<Steps, "marker" | "range"> {
  times: number[];
  /** The range fills its step, so it says nothing about where in a step something is. */
  fillsStep?: boolean;
  /** Nothing says that these are turns of the main loop. */
  mayBeInner?: boolean;
}

const NAMES_A_STEP = /(?<![a-z.])(?:step|iter|iteration|frame|batch|request)(?![a-z])/i;
/** PyTorch's own ranges. A loader is asked once a batch, and an update may take several batches. */
const [LOADER, UPDATE] = [/^enumerate\(DataLoader\)/, /^Optimizer\.step#/];
/** Time between ranges belongs to the step, and is unknown after the last. Up to this share of a step, it may be missed. */
const MOST_BETWEEN_RANGES = 0.02;

const withoutNumbers = memoised((name) => name.replace(/\d+/g, "N"));

const lastEnd = (ranges: NonEmpty<Span>): number => (ranges.at(-1) as Span).end;

function timesOf(ranges: NonEmpty<Span>): number[] {
  const starts = ranges.map(({ start }) => start);
  const between = lowerMedian(ranges.slice(1).map(({ start }, at) => start - (ranges[at] as Span).end));
  const isWhole = between <= MOST_BETWEEN_RANGES * lowerMedian(ranges.map(({ start, end }) => end - start));
  return isWhole ? [...starts, lastEnd(ranges)] : starts;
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

const launchesUnder = (ranges: NonEmpty<Span>, device: Device): number =>
  device.queuedIn(ranges[0].start, lastEnd(ranges)).length;

const isNamedLikeAStep = ([{ name }]: NonEmpty<Span>): boolean =>
  NAMES_A_STEP.test(withoutNumbers(name).replace(/\B[A-Z]/g, " $&"));

function byProfiler(repeated: NonEmpty<Span>[], device: Device): StepMarks | null {
  const [ranges] = rankBy(
    repeated.filter((same) => PROFILER_STEP.test(same[0].name) && launchesUnder(same, device) > 0),
    (same) => launchesUnder(same, device),
  );
  return ranges
    ? { marker: "profiler", range: null, times: [...ranges.map(({ start }) => start), lastEnd(ranges)] }
    : null;
}

/** A step's name and a quarter of the launches will do. Any other range needs half, evenly spread over its repeats. */
function isLoop(ranges: NonEmpty<Span>, device: Device): boolean {
  const launches = launchesBetween(timesOf(ranges), device);
  const usual = lowerMedian(launches);
  if (usual === 0 || ranges.length < 2) return false;
  const share = launchesUnder(ranges, device) / device.queue.length;
  if (isNamedLikeAStep(ranges)) return share >= 1 / 4;
  const alike = launches.filter((count) => Math.abs(count - usual) <= usual / 4).length;
  return ranges.length > 2 && 4 * alike >= 3 * launches.length && share >= 1 / 2;
}

/** Any range that comes once a step marks it. One that comes more often is a part of it. */
function byRange(repeated: NonEmpty<Span>[], device: Device): StepMarks | null {
  const loops = repeated.filter((ranges) => isLoop(ranges, device));
  const named = loops.filter(isNamedLikeAStep);
  const [outer] = rankBy(named.length > 0 ? named : loops, ({ length }) => -length);
  if (!outer) return null;
  const updates = loops.find(({ 0: { name }, length }) => UPDATE.test(name) && length <= outer.length);
  const ranges = updates && LOADER.test(outer[0].name) ? updates : outer;
  const [{ name }] = ranges;
  const times = timesOf(ranges);
  const range = ranges.every((other) => other.name === name) ? name : withoutNumbers(name);
  const fillsStep = times.length > ranges.length;
  const mayBeInner = !fillsStep && !UPDATE.test(name) && (LOADER.test(name) || !isNamedLikeAStep(ranges));
  return { marker: "range", range, times, fillsStep, mayBeInner };
}

function byLaunches(trace: Trace, device: Device): StepMarks | null {
  const times = repeatingLaunches(trace, device);
  return times && { marker: "launches", range: null, times, mayBeInner: true };
}

function wholeTrace({ queue }: Device): StepMarks {
  const first = queue.get(queue.findIndex(({ at }) => Number.isFinite(at)));
  const last = queue.get(queue.length - 1);
  return { marker: "none", range: null, times: [first?.at ?? 0, (last?.work.call?.end ?? last?.at ?? 0) + 1] };
}

/** What the loop does now and then, such as saving a checkpoint, belongs to it after its last turn too. */
function withLastChores(marks: StepMarks, repeated: NonEmpty<Span>[], device: Device): StepMarks {
  const { times } = marks;
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const chores = repeated.flatMap((same) => {
    const inLoop = same.filter(({ start }) => start > first && start < last).length;
    return (inLoop > 0 && 2 * inLoop < times.length - 1 && same.find(({ start }) => start >= last)) || [];
  });
  const usualNs = lowerMedian(times.slice(1).map((time, at) => time - (times[at] ?? 0)));
  let end = last;
  for (const chore of rankBy(chores, ({ start }) => -start))
    if (chore.start < end + 2 * usualNs) end = Math.max(end, chore.end);
  if (end === last) return marks;
  // The last mark may have begun a turn, whose end is now known.
  const isTurn =
    !marks.fillsStep && 2 * device.queuedIn(last, end).length > lowerMedian(launchesBetween(times, device));
  return { ...marks, times: [...(isTurn ? times : times.slice(0, -1)), end] };
}

/** More than 1 where gradients add up over several steps. */
export function stepsAnUpdate({ times }: StepMarks, { ranges }: Trace): number {
  const updates = ranges.filter(({ name, start }) => UPDATE.test(name) && start >= (times[0] ?? 0));
  const steps = distinct(updates.map(({ start }) => countBefore(times.length, (at) => (times[at] ?? 0) <= start)));
  return steps.length === 1
    ? times.length - 1
    : lowerMedian(steps.slice(1).map((step, at) => step - (steps[at] ?? 0))) || 1;
}

export function findStepMarks(trace: Trace, device: Device): StepMarks {
  const repeated = repeatedRanges(trace.ranges);
  const profiled = byProfiler(repeated, device);
  if (profiled) return profiled;
  const marks = byRange(repeated, device) ?? byLaunches(trace, device);
  return marks ? withLastChores(marks, repeated, device) : wholeTrace(device);
}
