import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import type { Cause } from "../../diagnose/find-causes.js";
import { type Setting, settingText } from "../../model/setting.js";
import { rankBy } from "../../support/collections.js";
import { type Shape, shapeOf } from "../kernel-change.js";
import { type Axis, neighboursOf } from "./axes.js";
import type { Referee } from "./referee.js";
import type { CountedTrial } from "./tuned-kernel.js";

/** A setting that is far slower than one a single step away. */
export interface Cliff {
  slow: Setting;
  fast: Setting;
  /** The parameter that they differ in. */
  axis: string;
  ratio: number;
  /** The cause that accounts for the step, if the diagnosis has one. */
  cause: Cause | null;
  /** The launch at the fast setting and at the slow one. */
  before: Shape | null;
  after: Shape | null;
  /** The capture lacks the counters for some causes. */
  lacksCounters: boolean;
}

const LEAST_STEP = 1.5;
/** The part of a step that a cause must account for. It must also take a larger share of the time than before. */
const LEAST_EXPLAINED = 0.25;

export function largestOf({ tuned }: CountedTrial): DiagnosedKernel | undefined {
  return rankBy(tuned, ({ totalNs }) => totalNs)[0];
}

export function causeOfStep(fast: Cause[], slow: Cause[], ratio: number): Cause | null {
  const explains = ({ id, gain }: Cause): boolean => {
    const earlier = fast.find((cause) => cause.id === id);
    if (gain === null) return !earlier;
    const before = earlier?.gain ?? 0;
    return gain > before && (gain * ratio - before) / (ratio - 1) >= LEAST_EXPLAINED;
  };
  return slow.find(explains) ?? null;
}

/** Steepest first, and only the steepest step down from each setting. */
export function findCliffs(timed: CountedTrial[], axes: Axis[], referee: Referee): Cliff[] {
  const bySetting = new Map(
    timed.map((trial) => [settingText(trial.setting), { trial, ns: referee.timeOf(trial)?.mean ?? Number.NaN }]),
  );
  const cliffs = [...bySetting.values()].flatMap(({ trial: slow, ns }) => {
    const steps = neighboursOf(slow.setting, axes).flatMap(({ axis, setting }) => {
      const fast = bySetting.get(settingText(setting));
      return fast && ns / fast.ns >= LEAST_STEP ? [{ axis, fast: fast.trial, ratio: ns / fast.ns }] : [];
    });
    const step = rankBy(steps, ({ ratio }) => ratio).find(({ fast }) => referee.judge(fast, slow).verdict === "slower");
    const [before, after] = [step && largestOf(step.fast), largestOf(slow)];
    if (!step || !before || !after) return [];
    return {
      slow: slow.setting,
      fast: step.fast.setting,
      axis: step.axis,
      ratio: step.ratio,
      cause: causeOfStep(before.causes, after.causes, step.ratio),
      before: shapeOf([before], [after]),
      after: shapeOf([after], [before]),
      lacksCounters: after.unchecked.length > 0,
    };
  });
  return rankBy(cliffs, ({ ratio }) => ratio);
}
