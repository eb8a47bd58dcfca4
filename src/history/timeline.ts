import type { ExplicitPair } from "../compare/pair.js";
import { agree, FACTS, statedFor } from "../profile/conditions.js";
import { distinctBy, groupBy, present, rankBy } from "../support/collections.js";
import { naturalOrder } from "../support/text.js";
import { identityOf, kernelsAt, type Snapshot, type Stop, snapshotOf } from "./snapshot.js";
import type { TracedDigest, TracedSeries } from "./trace.js";

/** A comparison that a digest made itself, with both sides measured together. */
export interface OwnChange extends Pick<TracedSeries["changes"][number], "verdict" | "ratio"> {
  before: Stop;
  after: Stop;
}

/** Every series of every digest, oldest first. */
export interface Timeline {
  snapshots: Snapshot[];
  /** Those of one GPU, profiler settings and workload. */
  groups: Snapshot[][];
  ownChanges: Map<Snapshot, OwnChange[]>;
  pairs: ExplicitPair[];
  /** A baseline that reuses another digest's runs, and the snapshot that stands for it. */
  reused: Map<Snapshot, Snapshot>;
}

/** A setting that is not stated is no mismatch. A GPU that is not named could be any, so it matches no named one. */
function areComparable(a: Snapshot, b: Snapshot): boolean {
  return (
    a.traced.workload === b.traced.workload &&
    !a.traced.conditions.gpu === !b.traced.conditions.gpu &&
    FACTS.every((fact) => agree(fact, [...statedFor(a.series, fact), ...statedFor(b.series, fact)]))
  );
}

function groupsOf(snapshots: Snapshot[]): Snapshot[][] {
  const alike = groupBy(snapshots, ({ traced }) => JSON.stringify([traced.workload, traced.conditions, traced.typed]));
  const known = ({ traced }: Snapshot): number => Object.keys(traced.conditions).length - traced.typed.length / 10;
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
  const owners = new Map<string, Snapshot>();
  const reused = new Map<Snapshot, Snapshot>();
  for (const snapshot of snapshots.filter(({ traced }) => !traced.apart)) {
    const marks = snapshot.traced.runs.map(String);
    const [owner] = present(marks.map((mark) => owners.get(mark)));
    if (owner && snapshot.traced.isBaseline) reused.set(snapshot, owner);
    else for (const mark of marks) owners.set(mark, snapshot);
  }
  return reused;
}

/** The same kernels in another snapshot of the same runs. Null if it does not keep them all. */
function stopIn(snapshot: Snapshot, { kernels: wanted }: Stop): Stop | null {
  const kernels = present(wanted.map(({ key }) => snapshot.kernels.find((kernel) => kernel.key === key)));
  return kernels.length > 0 && identityOf(kernels) === identityOf(wanted) ? { snapshot, kernels } : null;
}

function ownChangesOf(snapshot: Snapshot, siblings: Snapshot[], reused: Timeline["reused"]): OwnChange[] {
  const { workload, changes } = snapshot.traced;
  const baseline = siblings.find(({ traced }) => traced.isBaseline && traced.workload === workload);
  if (!baseline) return [];
  return changes.flatMap(({ verdict, ratio, ...places }) => {
    const own = { snapshot: baseline, kernels: kernelsAt(baseline, places.baseline) };
    const before = stopIn(reused.get(baseline) ?? baseline, own) ?? own;
    return [{ verdict, ratio, before, after: { snapshot, kernels: kernelsAt(snapshot, places.candidate) } }];
  });
}

export function timelineOf(digests: TracedDigest[]): Timeline {
  const byDigest = digests
    .toSorted((a, b) => naturalOrder(`${a.date} ${a.number}`, `${b.date} ${b.number}`))
    .map((digest) =>
      rankBy(digest.trace.series, ({ isBaseline }) => Number(isBaseline)).map((traced) => snapshotOf(digest, traced)),
    );
  const reused = reusedAmong(byDigest.flat());
  const snapshots = byDigest.flat();
  return {
    snapshots,
    groups: groupsOf(snapshots.filter((snapshot) => !reused.has(snapshot))),
    ownChanges: new Map(byDigest.flatMap((all) => all.map((one) => [one, ownChangesOf(one, all, reused)] as const))),
    pairs: distinctBy(
      digests.flatMap(({ trace }) => trace.pairs),
      (pair) => JSON.stringify(pair),
    ),
    reused,
  };
}
