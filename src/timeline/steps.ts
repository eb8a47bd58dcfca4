import type { Steps } from "../model/timeline.js";
import type { Trace } from "../model/trace.js";
import { sum } from "../support/collections.js";
import { lowerMedian } from "../support/outliers.js";
import { startedBefore } from "./coverage.js";
import type { Device } from "./device.js";
import { lostLaunches } from "./missing-records.js";
import { launchesBetween, type StepMarks } from "./step-marks.js";

export interface Step {
  /** On the host. */
  start: number;
  end: number;
  /** On the GPU. */
  ns: number;
  kernelsNs: number;
  launches: number;
}

/** The first steps are start-up while they take this many times the usual step. */
const STILL_WARMING = 1.15;
/** A later step is slow at this many times the usual one. */
const SLOW = 1.5;
/** Two slow steps this close in length are taken for something that recurs. */
const ALIKE = 1.25;
/** First steps whose extra kernel time is this share of all kernel time are the program's work. */
const MUCH_WORK = 0.25;

/** A step that lacks the kernels of this share of its launches would seem idle. */
const MOST_LOST = 0.05;

interface SteadySteps extends Pick<Steps, "found" | "incomplete" | "heavyStartUp"> {
  /** All that follow the start-up. */
  steady: Step[];
  /** One of them that stalled, as no other did. */
  lone: Step | null;
  /** Some of them give the GPU far more to do than the usual one. */
  isUneven: boolean;
  /** The trace lacks kernels of every step, so its idle time is not known to be idle. */
  isDoubtful: boolean;
}

/** The steps that stand for the program. */
export function steadySteps({ times }: StepMarks, device: Device, trace: Trace): SteadySteps {
  const marked = launchesBetween(times, device).map((launches, at) => {
    const [start = 0, end = 0] = [times[at], times[at + 1]];
    const [from, to] = [device.reached(start), device.reached(end)];
    const kernelsNs = device.covered.kernels.within(from, to) - device.stalls["gpu-fault"].within(from, to);
    return { start, end, ns: to - from, kernelsNs, launches };
  });
  // Recording may start or stop inside a step. A cut file loses the GPU's events first.
  const launches = lowerMedian(marked.map((step) => step.launches).filter(Boolean));
  const isWhole = (step: Step): boolean => 2 * step.launches > launches;
  const whole = marked.slice(marked.findIndex(isWhole), marked.findLastIndex(isWhole) + 1);
  if (whole.length > 1 && trace.notices.some(({ id }) => id === "cut-trace")) whole.pop();

  const lost = lostLaunches(trace);
  const isComplete = ({ start, end, launches }: Step): boolean =>
    startedBefore(lost, end) - startedBefore(lost, start) <= MOST_LOST * launches;
  const complete = whole.filter(isComplete);
  // A step begins on the GPU where the one before it ends, so that must be known too.
  const exact = whole.filter((step, at) => isComplete(step) && isComplete(whole[at - 1] ?? step));
  const usable = [exact, complete].find(({ length }) => length > 0) ?? whole;
  const counts = {
    found: marked.filter((step) => step.launches > 0).length,
    incomplete: whole.length - complete.length,
    isDoubtful: complete.length === 0,
  };

  const usual = lowerMedian(usable.map(({ ns }) => ns));
  const usualKernels = lowerMedian(usable.map(({ kernelsNs }) => kernelsNs));
  const recurs = (step: Step, by: "ns" | "launches"): boolean =>
    whole.some((other) => other !== step && Math.abs(Math.log(other[by] / step[by])) < Math.log(ALIKE));
  const isSlow = ({ ns }: Step): boolean => ns > SLOW * usual;
  // An autotuner's trials are a burst of launches, which cannot be told where a whole graph counts as one.
  const canCount = !trace.notices.some(({ id }) => id === "hidden-graphs");
  const isTuning = (step: Step): boolean => canCount && step.launches > 2 * launches && !recurs(step, "launches");
  const heavy = usable.filter(
    (step) => isSlow(step) && 2 * (step.kernelsNs - usualKernels) > step.ns - usual && !isTuning(step),
  );
  const isWork =
    sum(heavy.map(({ kernelsNs }) => kernelsNs - usualKernels)) >=
    MUCH_WORK * sum(usable.map(({ kernelsNs }) => kernelsNs));
  // A GPU that takes turns with another has nothing to wait for at first.
  const least = device.work.length < trace.work.length ? usual / STILL_WARMING : 0;
  const isWarm = (step: Step): boolean =>
    (step.ns >= least && step.ns <= STILL_WARMING * usual) || (isWork && step === heavy[0]);
  const steady = usable.slice(usable.findIndex(isWarm));
  const [slow, another] = steady.filter(isSlow);
  const lone = !slow || another || heavy.includes(slow) || recurs(slow, "ns") ? null : slow;
  const heavyStartUp = heavy.filter(({ start }) => start < (steady[0]?.start ?? 0)).length;
  return { ...counts, steady, lone, heavyStartUp, isUneven: heavy.length > heavyStartUp };
}
