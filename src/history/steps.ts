import { criteriaFor, type Verdict } from "../compare/judge.js";
import { judgeKernelTime } from "../compare/kernel-time.js";
import { distinct, sum } from "../support/collections.js";
import type { Chronology } from "./chronology.js";
import type { Links } from "./links.js";
import { MOST_KERNELS } from "./measurements.js";
import { type Appearance, keyOf, type Snapshot } from "./snapshot.js";

export interface Step {
  verdict: Verdict;
  /** Later over earlier; null where the two cannot be compared. */
  ratio: number | null;
}

const namesOf = ({ kernels }: Appearance): string[] => distinct(kernels.map(({ name }) => name));

/** Judges any appearance against an earlier one, by the rules of a comparison. */
export class Steps {
  private readonly tests: Map<Snapshot, number>;

  constructor(
    private readonly chronology: Chronology,
    private readonly links: Links,
  ) {
    // A group shares one chance of a false verdict. A line has a step for each point but one, and one test for drift.
    this.tests = new Map(
      chronology.groups.flatMap((group) => {
        const tests = sum(group.map(({ stored }) => Math.min(stored.kernelCount, MOST_KERNELS)));
        return group.map((snapshot) => [snapshot, tests] as const);
      }),
    );
  }

  /** A digest's own verdict holds, since it measured both sides together. */
  between(before: Appearance, after: Appearance): Step {
    const isSame = (a: Appearance, b: Appearance): boolean =>
      a.snapshot === b.snapshot && keyOf(a.kernels) === keyOf(b.kernels);
    const own = this.chronology.ownChanges
      .get(after.snapshot)
      ?.find((change) => isSame(change.before, before) && isSame(change.after, after));
    if (own) return { verdict: own.verdict, ratio: own.ratio };
    const { isOtherWork } = this.links.between(before.snapshot, after.snapshot);
    const margin = Math.max(...[before, after].map(({ snapshot }) => snapshot.digest.measurements.margin));
    const [was, is] = [namesOf(before), namesOf(after)];
    const { verdict, ratio, reason } = judgeKernelTime(
      { series: before.snapshot, kernels: before.kernels },
      { series: after.snapshot, kernels: after.kernels },
      criteriaFor(1, this.tests.get(after.snapshot) ?? 1, margin).kernel,
      {
        blocked: isOtherWork || [...before.kernels, ...after.kernels].some(({ timed, launches }) => timed < launches),
        grouped: was.length + is.length > 2,
        renamed: was[0] !== is[0],
      },
    );
    return { verdict, ratio: reason === "not-comparable" ? null : ratio };
  }
}
