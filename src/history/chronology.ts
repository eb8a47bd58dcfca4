import type { ExplicitPair } from "../compare/pair.js";
import type { Conditions } from "../model/run.js";
import { agree, FACTS, type Stated } from "../profile/conditions.js";
import { distinctBy, groupBy, present, rankBy } from "../support/collections.js";
import { naturalOrder } from "../support/text.js";
import type { Step } from "./course.js";
import type { MeasuredDigest } from "./measurements.js";
import { type Appearance, kernelsAt, keyOf, type Snapshot, snapshotOf } from "./snapshot.js";

/** A comparison that a digest made itself, with both sides measured together. */
export interface OwnChange {
  step: Step;
  before: Appearance;
  after: Appearance;
}

/** Every series of every digest, oldest first. */
export interface Chronology {
  snapshots: Snapshot[];
  /** Those of one GPU and profiler settings. */
  groups: Snapshot[][];
  ownChanges: Map<Snapshot, OwnChange[]>;
  pairs: ExplicitPair[];
  /** A baseline that reuses another digest's runs, and the snapshot that stands for it. */
  reused: Map<Snapshot, Snapshot>;
}

/** A setting that is not stated is no mismatch. A GPU that is not named could be any, so it matches no named one. */
function areComparable(a: Snapshot, b: Snapshot): boolean {
  const stated = ({ stored: { conditions, typed } }: Snapshot, fact: keyof Conditions): Stated[] =>
    present([conditions[fact]]).map((value) => ({ value, typed: typed.includes(fact) }));
  const areAlike = FACTS.every((fact) => agree(fact, [...stated(a, fact), ...stated(b, fact)]));
  return areAlike && !a.stored.conditions.gpu === !b.stored.conditions.gpu;
}

function groupsOf(snapshots: Snapshot[]): Snapshot[][] {
  const alike = groupBy(snapshots, ({ stored }) => JSON.stringify([stored.conditions, stored.typed]));
  const known = ({ stored }: Snapshot): number => Object.keys(stored.conditions).length - stored.typed.length / 10;
  const groups: Snapshot[][] = [];
  const groupOf = new Map<Snapshot, Snapshot[]>();
  // The best described come first, so that one which could belong to two groups joins neither.
  for (const same of rankBy([...alike.values()], ([first]) => known(first))) {
    const [only, rival] = groups.filter((group) => group.every((other) => areComparable(same[0], other)));
    const group = only && !rival ? only : [];
    if (group.length === 0) groups.push(group);
    group.push(same[0]);
    for (const snapshot of same) groupOf.set(snapshot, group);
  }
  return [...groupBy(snapshots, (snapshot) => groupOf.get(snapshot)).values()];
}

function reusedAmong(snapshots: Snapshot[]): Map<Snapshot, Snapshot> {
  const owners = new Map<number, Snapshot>();
  const reused = new Map<Snapshot, Snapshot>();
  for (const snapshot of snapshots.filter(({ whyNotAdopted }) => !whyNotAdopted)) {
    const marks = snapshot.stored.runs;
    const [owner] = present(marks.map((mark) => owners.get(mark)));
    if (owner && snapshot.stored.isBaseline) reused.set(snapshot, owner);
    else for (const mark of marks) owners.set(mark, snapshot);
  }
  return reused;
}

/** The same kernels in another snapshot of the same runs. Null if it does not keep them all. */
function appearanceIn(snapshot: Snapshot, { kernels: wanted }: Appearance): Appearance | null {
  const kernels = present(wanted.map(({ key }) => snapshot.kernels.find((kernel) => kernel.key === key)));
  return kernels.length > 0 && keyOf(kernels) === keyOf(wanted) ? { snapshot, kernels } : null;
}

function ownChangesOf(snapshot: Snapshot, siblings: Snapshot[], reused: Chronology["reused"]): OwnChange[] {
  const { workload, changes } = snapshot.stored;
  const baseline = siblings.find(({ stored }) => stored.isBaseline && stored.workload === workload);
  if (!baseline) return [];
  return changes.map((change) => {
    const { verdict, ratio, atOneClock = false } = change;
    const own = { snapshot: baseline, kernels: kernelsAt(baseline, change.baseline) };
    const before = appearanceIn(reused.get(baseline) ?? baseline, own) ?? own;
    const after = { snapshot, kernels: kernelsAt(snapshot, change.candidate) };
    return { step: { verdict, word: verdict, ratio, atOneClock }, before, after };
  });
}

export function inOrderOfDate(digests: MeasuredDigest[]): MeasuredDigest[] {
  return digests.toSorted((a, b) => naturalOrder(`${a.date} ${a.number}`, `${b.date} ${b.number}`));
}

/** `digests` are in order of date. */
export function chronologyOf(digests: MeasuredDigest[]): Chronology {
  const byDigest = digests.map((digest) =>
    rankBy(digest.measurements.series, ({ isBaseline }) => Number(isBaseline)).map((stored) =>
      snapshotOf(digest, stored),
    ),
  );
  const snapshots = byDigest.flat();
  const reused = reusedAmong(snapshots);
  return {
    snapshots,
    groups: groupsOf(snapshots.filter((snapshot) => !reused.has(snapshot))),
    ownChanges: new Map(byDigest.flatMap((all) => all.map((one) => [one, ownChangesOf(one, all, reused)] as const))),
    pairs: distinctBy(
      digests.flatMap(({ measurements }) => measurements.pairs),
      (pair) => JSON.stringify(pair),
    ),
    reused,
  };
}
