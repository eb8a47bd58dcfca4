import { isUnjudged, type Judged, mayHideLoss } from "../compare/gate.js";
import { type Change, criteriaFor, OTHER_DAY_MARGIN } from "../compare/judge.js";
import { judgeKernelTime } from "../compare/kernel-time.js";
import { launchCount, totalNs } from "../model/kernel.js";
import { groupBy, sum } from "../support/collections.js";
import type { Chronology } from "./chronology.js";
import type { Step } from "./course.js";
import type { Links } from "./links.js";
import { type Appearance, keyOf, namesIn, type Snapshot } from "./snapshot.js";

export function stepOf(change: Change & Judged): Step {
  const { verdict, ratio, reason, clock, better } = change;
  const isKnown = reason !== "not-comparable" && Number.isFinite(ratio);
  const isWorse = isKnown && (ratio ?? 1) ** (better === "higher" ? -1 : 1) > 1 + OTHER_DAY_MARGIN / 100;
  const doubt = mayHideLoss(change) ? "loss" : isWorse && isUnjudged(change) && "runs";
  return {
    verdict,
    word: verdict,
    ratio: isKnown ? ratio : null,
    atOneClock: clock?.isRestated ?? false,
    ...(doubt && { doubt }),
  };
}

/** On logarithms, how much of a change in launches one launch's time must offset to look like a chunk. Chunks have overheads. */
const LEAST_OFFSET = 1 / 3;

/**
 * Its launches multiplied while each got shorter, or the reverse, and no neighbour's did alike, as they would with more
 * frames. One launch may then be a chunk of the old.
 */
function isCutOtherwise(before: Appearance, after: Appearance): boolean {
  const factor = launchCount(after.kernels) / launchCount(before.kernels);
  const perLaunch = (totalNs(after.kernels) ?? 0) / (totalNs(before.kernels) ?? 0) / factor;
  if (factor === 1 || -Math.log(perLaunch) / Math.log(factor) < LEAST_OFFSET) return false;
  const earlier = new Map(before.snapshot.kernels.map(({ key, launches }) => [key, launches]));
  return !after.snapshot.kernels.some(
    (kernel) => !after.kernels.includes(kernel) && kernel.launches / (earlier.get(kernel.key) ?? 0) === factor,
  );
}

/** Cycles, or a locked clock, rule out most of what differs from day to day. */
export function marginOf({ snapshot: { digest, stored }, kernels }: Appearance): number {
  const isSteady = stored.conditions.clockControl === "base" || kernels.every((kernel) => kernel.stored.runCycles);
  return Math.max(digest.measurements.margin, isSteady ? 0 : OTHER_DAY_MARGIN);
}

/** Judges any appearance of a kernel against an earlier one, by the rules of a comparison. */
export class Steps {
  private readonly tests = new Map<Snapshot, number>();

  constructor(
    private readonly chronology: Chronology,
    private readonly links: Links,
  ) {
    // A workload shares one chance of a false verdict. A line has a step for each point but one, and one test for drift.
    for (const group of chronology.groups)
      for (const same of groupBy(group, ({ stored }) => stored.workload).values()) {
        const tests = sum(same.map(({ kernels }) => kernels.length));
        for (const snapshot of same) this.tests.set(snapshot, tests);
      }
  }

  /** A digest's own verdict holds, since it measured both sides together. */
  between(before: Appearance, after: Appearance): Step {
    const isSame = (a: Appearance, b: Appearance): boolean =>
      a.snapshot === b.snapshot && keyOf(a.kernels) === keyOf(b.kernels);
    const own = this.chronology.ownChanges
      .get(after.snapshot)
      ?.find((change) => isSame(change.before, before) && isSame(change.after, after));
    if (own) return own.step;
    const [was, is] = [namesIn(before), namesIn(after)];
    const isUntimed = [...before.kernels, ...after.kernels].some(({ timed, launches }) => timed < launches);
    const change = judgeKernelTime(
      { series: before.snapshot, kernels: before.kernels },
      { series: after.snapshot, kernels: after.kernels },
      criteriaFor(1, this.tests.get(after.snapshot) ?? 1, Math.max(marginOf(before), marginOf(after))).kernel,
      {
        blocked: isUntimed || this.links.isOtherWork(before.snapshot, after.snapshot),
        grouped: was.length + is.length > 2,
        renamed: was[0] !== is[0] || isCutOtherwise(before, after),
      },
    );
    return stepOf({ ...change, launchNs: { baseline: (totalNs(before.kernels) ?? 0) / launchCount(before.kernels) } });
  }
}
