// Whether two digests measured one program. Many programs have a kernel called `reduce`, and a figure called fps.
import { jobOf } from "../compare/related-names.js";
import { identify } from "../identity/identify.js";
import { parseName } from "../identity/parse-name.js";
import { familyOf } from "../identity/relation.js";
import { distinctBy, sum } from "../support/collections.js";
import { fold } from "../support/text.js";
import { type MeasuredDigest, workloadsOf } from "./measurements.js";
import type { MeasuredKernel, Snapshot } from "./snapshot.js";

/**
 * What the authors said: that it is one program, that the workstreams are equal, that only the workstreams differ
 * (`shared`), that the reproducers run one program (`program`), that they are two programs, or nothing.
 */
function statedKinship(
  a: MeasuredDigest,
  b: MeasuredDigest,
): "one" | "workstream" | "shared" | "program" | "other" | null {
  if (a === b || a.continues.includes(b.path) || b.continues.includes(a.path)) return "one";
  const [was = [], is = []] = [a.measurements.programs, b.measurements.programs];
  const runsOne = was.some((name) => is.includes(name));
  if (a.workstream && b.workstream)
    return fold(a.workstream) === fold(b.workstream) ? "workstream" : runsOne ? "shared" : "other";
  return runsOne ? "program" : was.length > 0 && is.length > 0 ? "other" : null;
}

/** Within a workstream the job is enough. Elsewhere, any program may call a library's kernel, or reuse a name. */
function markOf({ name, key }: MeasuredKernel, isNear: boolean): string {
  if (identify(name).origin !== "own") return isNear ? familyOf(name) : key;
  return isNear ? jobOf(name) : `${jobOf(name)}(${parseName(name).parameters})`;
}

interface Marked extends Record<"all" | "own", { kernel: MeasuredKernel; mark: string }[]> {
  known: Set<string>;
}

const [nearMarks, farMarks] = [new WeakMap<Snapshot, Marked>(), new WeakMap<Snapshot, Marked>()];

function marksOf(snapshot: Snapshot, isNear: boolean): Marked {
  const cache = isNear ? nearMarks : farMarks;
  if (!cache.has(snapshot)) {
    const all = snapshot.kernels.map((kernel) => ({ kernel, mark: markOf(kernel, isNear) }));
    const own = all.filter(({ kernel }) => identify(kernel.name).origin === "own");
    cache.set(snapshot, { all, own, known: new Set(all.map(({ mark }) => mark)) });
  }
  return cache.get(snapshot) as Marked;
}

/**
 * The kernels that they share must be several and hold half of the time on both sides. Unless the workstreams differ,
 * half on one side will do. `renamed` are kernels that a known pair joins.
 */
export function areOneProgram(a: Snapshot, b: Snapshot, renamed: Set<MeasuredKernel>): boolean {
  const kinship = statedKinship(a.digest, b.digest);
  if (kinship === "one") return true;
  const [first, second] = [marksOf(a, kinship === "workstream"), marksOf(b, kinship === "workstream")];
  // A library's kernel says nothing of whose program it is, so it counts only for want of others, and never against the authors.
  const hasOwn = first.own.length > 0 && second.own.length > 0;
  if (kinship === "other" && !hasOwn) return false;
  const telling = kinship !== "workstream" && hasOwn ? "own" : "all";
  const isShared = (side: Marked["all"], other: Marked, least: number): boolean => {
    const shared = side.filter(({ kernel, mark }) => renamed.has(kernel) || other.known.has(mark));
    const timeOf = (some: Marked["all"]): number => sum(some.map(({ kernel }) => kernel.totalNs));
    return 2 * timeOf(shared) >= timeOf(side) && distinctBy(shared, ({ mark }) => mark).length >= least;
  };
  const isOnBoth = (some: "own" | "all"): boolean =>
    isShared(first[some], second, 2) && isShared(second[some], first, 2);
  if (kinship !== "workstream" && a.digest.workstream && b.digest.workstream) return isOnBoth(telling);
  const isOnEither = isShared(first[telling], second, 0) || isShared(second[telling], first, 0);
  return isOnEither || (kinship !== "other" && isOnBoth("all"));
}

/** For digests without kernels, only run.yaml can tell. Null where it does not. */
export function areSaidToBeOne(a: MeasuredDigest, b: MeasuredDigest): boolean | null {
  const kinship = statedKinship(a, b);
  return kinship && kinship !== "other" && kinship !== "shared";
}

interface Scoped {
  digest: MeasuredDigest;
  workload: string;
}

export const scoped = ({ digest, stored }: Snapshot): Scoped => ({ digest, workload: stored.workload });

/** Workloads match by name, unless the later digest continues the earlier one under another. */
export function isRenamedWorkload(earlier: Scoped, later: Scoped): boolean {
  if (!later.digest.continues.includes(earlier.digest.path)) return false;
  const [was, is] = [workloadsOf(earlier.digest), workloadsOf(later.digest)];
  const [gone, fresh] = [was.filter((name) => !is.includes(name)), is.filter((name) => !was.includes(name))];
  // Between two names nothing says that the input stayed, as it does where one of them is missing.
  const implied = fresh.length === 1 && (earlier.workload === "" || later.workload === "") ? fresh[0] : undefined;
  return (
    gone.length === 1 &&
    gone[0] === earlier.workload &&
    later.workload === (later.digest.measurements.continuesAs ?? implied)
  );
}
