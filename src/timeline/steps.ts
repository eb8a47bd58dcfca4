import type { Trace } from "../model/trace.js";
import type { Device } from "./device.js";
import { middleOf } from "./median.js";
import { launchesBetween, type StepMarks } from "./step-marks.js";

export interface Step {
  /** On the host. */
  start: number;
  end: number;
  /** On the GPU. */
  ns: number;
  launches: number;
}

/** The first steps are start-up while they take this many times the usual step. */
const STILL_WARMING = 1.15;
const SLOW = 1.5;
/** Two slow steps this close in length are taken for something that recurs. */
const ALIKE = 1.25;

/** The steps that stand for the program, and the length of one that stalled for no reason that recurs. */
export function steadySteps(
  { times }: StepMarks,
  device: Device,
  { notices }: Trace,
): { steady: Step[]; loneSlowNs: number | null } {
  const marked = launchesBetween(times, device).map((launches, at) => {
    const [start = 0, end = 0] = [times[at], times[at + 1]];
    return { start, end, ns: device.reached(end) - device.reached(start), launches };
  });
  // Recording may start or stop inside a step. A cut file loses the GPU's events first.
  const launches = middleOf(marked.map((step) => step.launches).filter(Boolean));
  const isWhole = (step: Step): boolean => 2 * step.launches > launches;
  const whole = marked.slice(marked.findIndex(isWhole), marked.findLastIndex(isWhole) + 1);
  if (whole.length > 1 && notices.some(({ id }) => id === "cut-trace")) whole.pop();

  const usual = middleOf(whole.map(({ ns }) => ns));
  const warm = whole.findIndex(({ ns }) => ns <= STILL_WARMING * usual);
  const rest = whole.slice(warm);
  const [slow, another] = rest.filter(({ ns }) => ns > SLOW * usual);
  const recurs = (step: Step): boolean =>
    whole.some((other) => other !== step && Math.abs(Math.log(other.ns / step.ns)) < Math.log(ALIKE));
  if (!slow || another || recurs(slow)) return { steady: rest, loneSlowNs: null };
  return { steady: rest.filter((step) => step !== slow), loneSlowNs: slow.ns };
}
