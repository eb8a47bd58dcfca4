// Which kernels of an earlier snapshot became which of a later one.

import { type ExplicitPair, isPaired, type Pair } from "../compare/pair.js";
import { pairKernels } from "../compare/pairing.js";
import { suggestsOtherInput } from "../compare/work.js";
import { goesBy } from "../profile/labels.js";
import { remember } from "../support/collections.js";
import type { MeasuredKernel, Snapshot } from "./snapshot.js";

export interface Link {
  pairs: Pair<MeasuredKernel>[];
  /** The kernels suggest another input. */
  isOtherWork: boolean;
}

const isWhole = ({ stored }: Snapshot): boolean => stored.kernels.length === stored.kernelCount;

export class Links {
  private readonly made = new Map<Snapshot, Map<Snapshot, Link>>();
  private readonly called = new Map<Snapshot, Map<string, string[]>>();
  private readonly known: ExplicitPair[];

  /** A pair holds in both directions, since an old build may be measured again. */
  constructor(pairs: ExplicitPair[]) {
    this.known = [...pairs, ...pairs.map(({ baseline, candidate }) => ({ baseline: candidate, candidate: baseline }))];
  }

  /** The known renames and fusions that took place between the two. No kernel is in two of them. */
  renames(before: Snapshot, after: Snapshot): ExplicitPair[] {
    const taken = new Set<string>();
    return this.known.filter(({ baseline, candidate }) => {
      const has = (snapshot: Snapshot, names: string[]): boolean =>
        names.every((name) => this.keysCalled(snapshot, name).length > 0);
      if (!has(before, baseline) || !has(after, candidate) || (has(after, baseline) && has(before, candidate)))
        return false;
      const keys = [
        ...baseline.flatMap((name) => this.keysCalled(before, name)).map((key) => `before ${key}`),
        ...candidate.flatMap((name) => this.keysCalled(after, name)).map((key) => `after ${key}`),
      ];
      if (keys.some((key) => taken.has(key))) return false;
      for (const key of keys) taken.add(key);
      return true;
    });
  }

  between(before: Snapshot, after: Snapshot): Link {
    return remember(
      remember(this.made, before, () => new Map()),
      after,
      () => {
        const all = pairKernels({ baseline: before, candidate: after }, this.renames(before, after));
        // Two digests may profile different programs, so the one kernel left over proves less than in an A/B.
        const isOneProgram = isWhole(before) && isWhole(after) && all.some((pair) => isPaired(pair) && !pair.renamed);
        const pairs = all.filter(({ renamed }) => renamed !== "only-left" || isOneProgram);
        return { pairs: pairs.filter(isPaired), isOtherWork: suggestsOtherInput(pairs) };
      },
    );
  }

  private keysCalled(snapshot: Snapshot, name: string): string[] {
    return remember(
      remember(this.called, snapshot, () => new Map()),
      name,
      () => snapshot.kernels.filter((kernel) => goesBy(kernel, name)).map(({ key }) => key),
    );
  }
}
