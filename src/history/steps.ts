import { blocks } from "../compare/comparability.js";
import { criteriaFor, type Verdict } from "../compare/judge.js";
import { judgeKernelTime } from "../compare/kernel-time.js";
import { distinct, sum } from "../support/collections.js";
import type { Links } from "./links.js";
import { identityOf, type Snapshot, type Stop } from "./snapshot.js";
import type { Timeline } from "./timeline.js";
import { MOST_TRACED } from "./trace.js";

export interface Step {
  verdict: Verdict;
  /** Later over earlier; null where the two cannot be compared. */
  ratio: number | null;
}

const namesOf = ({ kernels }: Stop): string[] => distinct(kernels.map(({ name }) => name));

/** Judges any stop against an earlier one, by the rules of a comparison. */
export class Steps {
  private readonly tests: Map<Snapshot, number>;

  constructor(
    private readonly timeline: Timeline,
    private readonly links: Links,
  ) {
    // A group shares one chance of a false verdict. A line has a step for each point but one, and one test for drift.
    this.tests = new Map(
      timeline.groups.flatMap((group) => {
        const tests = sum(group.map(({ traced }) => Math.min(traced.kernelCount, MOST_TRACED)));
        return group.map((snapshot) => [snapshot, tests] as const);
      }),
    );
  }

  /** A digest's own verdict holds, since it measured both sides together. */
  between(before: Stop, after: Stop): Step {
    const isSame = (a: Stop, b: Stop): boolean =>
      a.snapshot === b.snapshot && identityOf(a.kernels) === identityOf(b.kernels);
    const own = this.timeline.ownChanges
      .get(after.snapshot)
      ?.find((change) => isSame(change.before, before) && isSame(change.after, after));
    if (own) return { verdict: own.verdict, ratio: own.ratio };
    const { blockers } = this.links.between(before.snapshot, after.snapshot);
    const margin = Math.max(...[before, after].map(({ snapshot }) => snapshot.digest.trace.margin));
    const [was, is] = [namesOf(before), namesOf(after)];
    const { verdict, ratio, reason } = judgeKernelTime(
      { series: before.snapshot.series, kernels: before.kernels },
      { series: after.snapshot.series, kernels: after.kernels },
      criteriaFor(1, this.tests.get(after.snapshot) ?? 1, margin).kernel,
      {
        blocked: blockers.some((blocker) => blocks(blocker, "kernel")),
        grouped: was.length + is.length > 2,
        renamed: was[0] !== is[0],
      },
    );
    return { verdict, ratio: reason === "not-comparable" ? null : ratio };
  }
}
