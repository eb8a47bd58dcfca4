// Which kernels of an earlier snapshot became which of a later one.

import type { ExplicitPair, Pair } from "../compare/pair.js";
import { pairKernels } from "../compare/pairing.js";
import { areVersions, jobOf } from "../compare/related-names.js";
import { suggestsOtherInput } from "../compare/work.js";
import { familyOf } from "../identity/relation.js";
import { goesBy } from "../profile/labels.js";
import { remember } from "../support/collections.js";
import type { Chronology } from "./chronology.js";
import { areOneProgram } from "./programs.js";
import { keyOf, type MeasuredKernel, type Snapshot } from "./snapshot.js";

const bothKeys = (...sides: MeasuredKernel[][]): string => sides.map(keyOf).sort().join("\n\n\n");

export class Links {
  private readonly otherWork = new Map<Snapshot, Map<Snapshot, boolean>>();
  private readonly called = new Map<Snapshot, Map<string, MeasuredKernel[]>>();
  private readonly starting = new Map<Snapshot, ExplicitPair[]>();
  /** Launches that some digest compared, so that their other sizes are the change and not another input. */
  private readonly sameWork: Set<string>;
  private readonly known: ExplicitPair[];

  /** A pair holds in both directions, since an old build may be measured again. */
  constructor({ pairs, ownChanges }: Chronology) {
    const judged = [...ownChanges.values()].flat().filter(({ step }) => step.ratio !== null);
    this.sameWork = new Set(judged.map(({ before, after }) => bothKeys(before.kernels, after.kernels)));
    this.known = [...pairs, ...pairs.map(({ baseline, candidate }) => ({ baseline: candidate, candidate: baseline }))];
  }

  /** The known renames and fusions that took place between the two. No kernel is in two of them. */
  private renames(before: Snapshot, after: Snapshot): ExplicitPair[] {
    const taken = new Set<string>();
    return this.renamesFrom(before).filter(({ baseline, candidate }) => {
      const has = (snapshot: Snapshot, names: string[]): boolean =>
        names.every((name) => this.kernelsCalled(snapshot, name).length > 0);
      if (!has(after, candidate) || (has(after, baseline) && has(before, candidate))) return false;
      const keys = [
        ...baseline.flatMap((name) => this.kernelsCalled(before, name)).map(({ key }) => `before ${key}`),
        ...candidate.flatMap((name) => this.kernelsCalled(after, name)).map(({ key }) => `after ${key}`),
      ];
      if (keys.some((key) => taken.has(key))) return false;
      for (const key of keys) taken.add(key);
      return true;
    });
  }

  /** A quick test of whether any of some earlier kernels can be one of this snapshot's. */
  mayContinue(snapshot: Snapshot): (kernels: MeasuredKernel[]) => boolean {
    if (snapshot.digest.continues.length > 0) return () => true;
    const jobs = new Set(snapshot.kernels.flatMap(({ name }) => [jobOf(name), familyOf(name)]));
    const former = this.renamesFrom(snapshot).flatMap(({ candidate }) => candidate);
    return (kernels) =>
      kernels.some(
        (kernel) =>
          jobs.has(jobOf(kernel.name)) ||
          jobs.has(familyOf(kernel.name)) ||
          former.some((name) => goesBy(kernel, name)),
      );
  }

  areOneProgram(before: Snapshot, after: Snapshot): boolean {
    const renamed = this.renames(before, after).flatMap(({ baseline, candidate }) => [
      ...baseline.flatMap((name) => this.kernelsCalled(before, name)),
      ...candidate.flatMap((name) => this.kernelsCalled(after, name)),
    ]);
    return areOneProgram(before, after, new Set(renamed));
  }

  /** `isContinued`: the author said that the later one continues the earlier, so they pair as the sides of an A/B do. */
  pairs(before: Snapshot, after: Snapshot, isContinued = false): Pair<MeasuredKernel>[] {
    const pairs = pairKernels({ baseline: before, candidate: after }, this.renames(before, after)).filter(
      ({ renamed, baseline: [was], candidate: [is] }) =>
        was && is && (renamed !== "only-left" || isContinued || areVersions(was.name, is.name)),
    );
    remember(this.otherWork, before, () => new Map()).set(after, this.showOtherWork(pairs));
    return pairs;
  }

  /** Their kernels suggest another input. */
  isOtherWork(before: Snapshot, after: Snapshot): boolean {
    return this.otherWork.get(before)?.get(after) ?? this.showOtherWork(this.pairs(before, after));
  }

  private showOtherWork(pairs: Pair<MeasuredKernel>[]): boolean {
    const isVouched = ({ baseline, candidate }: Pair<MeasuredKernel>): boolean =>
      keyOf(baseline) !== keyOf(candidate) && this.sameWork.has(bothKeys(baseline, candidate));
    return suggestsOtherInput(pairs) && suggestsOtherInput(pairs.filter((pair) => !isVouched(pair)));
  }

  private renamesFrom(snapshot: Snapshot): ExplicitPair[] {
    return remember(this.starting, snapshot, () =>
      this.known.filter(({ baseline }) => baseline.every((name) => this.kernelsCalled(snapshot, name).length > 0)),
    );
  }

  private kernelsCalled(snapshot: Snapshot, name: string): MeasuredKernel[] {
    return remember(
      remember(this.called, snapshot, () => new Map()),
      name,
      () => snapshot.kernels.filter((kernel) => goesBy(kernel, name)),
    );
  }
}
