// Which kernels of an earlier snapshot became which of a later one.

import type { ExplicitPair, Pair } from "../compare/pair.js";
import { pairKernels } from "../compare/pairing.js";
import { areVersions, jobOf } from "../compare/related-names.js";
import { suggestsOtherInput } from "../compare/work.js";
import { familyOf } from "../identity/relation.js";
import { generatedPart } from "../identity/stem.js";
import { goesBy } from "../profile/labels.js";
import { groupBy, remember } from "../support/collections.js";
import type { Chronology } from "./chronology.js";
import { areOneProgram } from "./programs.js";
import { type Appearance, keyOf, type MeasuredKernel, type Snapshot } from "./snapshot.js";

const bothKeys = (...sides: MeasuredKernel[][]): string => sides.map(keyOf).sort().join("\n\n\n");

/** As most digests are: the same kernels in the same order, with no number in a name that may have moved to another. */
const areUnchanged = ({ kernels: was }: Snapshot, { kernels: is }: Snapshot): boolean =>
  was.length === is.length && was.every(({ key, name }, at) => key === is[at]?.key && !generatedPart(name));

export class Links {
  private readonly otherWork = new Map<Snapshot, Map<Snapshot, boolean>>();
  private readonly called = new Map<Snapshot, Map<string, MeasuredKernel[]>>();
  private readonly starting = new Map<Snapshot, ExplicitPair[]>();
  /** Launches that some digest compared, so that their other sizes are the change and not another input. */
  private readonly sameWork: Set<string>;
  private readonly jobs = new Map<Snapshot, Set<string>>();
  /** By the job of their first kernel. */
  private readonly known: Map<string, ExplicitPair[]>;

  /** A pair holds in both directions, since an old build may be measured again. */
  constructor({ pairs, ownChanges }: Chronology) {
    const judged = [...ownChanges.values()]
      .flat()
      .filter(({ step, before, after }) => step.ratio !== null && keyOf(before.kernels) !== keyOf(after.kernels));
    this.sameWork = new Set(judged.map(({ before, after }) => bothKeys(before.kernels, after.kernels)));
    const reversed = pairs.map(({ baseline, candidate }) => ({ baseline: candidate, candidate: baseline }));
    this.known = groupBy([...pairs, ...reversed], ({ baseline }) => jobOf(baseline[0] ?? ""));
  }

  /** The known renames and fusions that took place between the two. No kernel is in two of them. */
  private renames(before: Snapshot, after: Snapshot): ExplicitPair[] {
    if (this.known.size === 0) return [];
    const taken = new Set<string>();
    return this.renamesFrom(before).filter(({ baseline, candidate }) => {
      const has = (snapshot: Snapshot, names: string[]): boolean =>
        names.every((name) => this.jobsOf(snapshot).has(jobOf(name)) && this.kernelsCalled(snapshot, name).length > 0);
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

  /** A quick test of whether some kernels of one snapshot can be some of another's, which spares pairing them all. */
  mayContinue(before: Appearance, after: Appearance): boolean {
    const [earlier, later] = [before.snapshot, after.snapshot];
    if (later.digest.continues.length > 0 || earlier.digest === later.digest) return true;
    const isOneJob = (a: string, b: string): boolean => jobOf(a) === jobOf(b) || familyOf(a) === familyOf(b);
    const jobs = this.jobsOf(later);
    const goesOn = ({ name }: MeasuredKernel): boolean =>
      (jobs.has(jobOf(name)) || jobs.has(familyOf(name))) && after.kernels.some((is) => isOneJob(name, is.name));
    return before.kernels.some(goesOn) || this.renames(earlier, later).length > 0;
  }

  areOneProgram(before: Snapshot, after: Snapshot): boolean {
    if (!this.mayContinue({ snapshot: before, kernels: before.kernels }, { snapshot: after, kernels: after.kernels }))
      return false;
    const renamed = this.renames(before, after).flatMap(({ baseline, candidate }) => [
      ...baseline.flatMap((name) => this.kernelsCalled(before, name)),
      ...candidate.flatMap((name) => this.kernelsCalled(after, name)),
    ]);
    return areOneProgram(before, after, new Set(renamed));
  }

  /** `isContinued`: the author said that the later one continues the earlier, so they pair as the sides of an A/B do. */
  pairs(before: Snapshot, after: Snapshot, isContinued = false): Pair<MeasuredKernel>[] {
    if (areUnchanged(before, after))
      return before.kernels.map((kernel, at) => ({
        label: kernel.label,
        explicit: null,
        renamed: null,
        baseline: [kernel],
        candidate: after.kernels.slice(at, at + 1),
      }));
    const pairs = pairKernels({ baseline: before, candidate: after }, this.renames(before, after)).filter(
      ({ renamed, baseline: [was], candidate: [is] }) =>
        was && is && (renamed !== "only-left" || isContinued || areVersions(was.name, is.name)),
    );
    remember(this.otherWork, before, () => new Map()).set(after, this.showOtherWork(pairs));
    return pairs;
  }

  /** Their kernels suggest another input. */
  isOtherWork(before: Snapshot, after: Snapshot): boolean {
    if (!this.otherWork.get(before)?.has(after) && !areUnchanged(before, after)) this.pairs(before, after);
    return this.otherWork.get(before)?.get(after) ?? false;
  }

  private showOtherWork(pairs: Pair<MeasuredKernel>[]): boolean {
    const isVouched = ({ baseline, candidate }: Pair<MeasuredKernel>): boolean =>
      this.sameWork.has(bothKeys(baseline, candidate));
    return suggestsOtherInput(pairs) && suggestsOtherInput(pairs.filter((pair) => !isVouched(pair)));
  }

  /** Under each spelling that a pair may use. */
  private jobsOf(snapshot: Snapshot): Set<string> {
    return remember(this.jobs, snapshot, () =>
      snapshot.kernels.reduce(
        (jobs, { name, label, id }) => jobs.add(familyOf(name)).add(jobOf(name)).add(jobOf(label)).add(jobOf(id)),
        new Set<string>(),
      ),
    );
  }

  private renamesFrom(snapshot: Snapshot): ExplicitPair[] {
    return remember(this.starting, snapshot, () =>
      [...this.jobsOf(snapshot)]
        .flatMap((job) => this.known.get(job) ?? [])
        .filter(({ baseline }) => baseline.every((name) => this.kernelsCalled(snapshot, name).length > 0)),
    );
  }

  private kernelsCalled(snapshot: Snapshot, name: string): MeasuredKernel[] {
    const byName = remember(this.called, snapshot, () => new Map());
    return remember(byName, name, () => snapshot.kernels.filter((kernel) => goesBy(kernel, name)));
  }
}
