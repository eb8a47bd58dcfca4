// Whether two digests measured one program. Many programs have a kernel called `reduce`, and a figure called fps.
import { jobOf } from "../compare/related-names.js";
import { identify } from "../identity/identify.js";
import { parseName } from "../identity/parse-name.js";
import { familyOf } from "../identity/relation.js";
import { totalNs } from "../model/kernel.js";
import { fold } from "../support/text.js";
import type { MeasuredDigest } from "./measurements.js";
import type { MeasuredKernel, Snapshot } from "./snapshot.js";

/** What the authors said: that it is one program, that the workstreams are equal or differ, or nothing. */
export function statedKinship(a: MeasuredDigest, b: MeasuredDigest): "one" | "workstream" | "other" | null {
  if (a === b || a.continues.includes(b.path) || b.continues.includes(a.path)) return "one";
  if (!a.workstream || !b.workstream) return null;
  return fold(a.workstream) === fold(b.workstream) ? "workstream" : "other";
}

/** Within a workstream the job is enough. Elsewhere, any program may call a library's kernel, or reuse a name. */
function markOf({ name, key }: MeasuredKernel, isNear: boolean): string {
  if (identify(name).origin !== "own") return isNear ? familyOf(name) : key;
  return isNear ? jobOf(name) : `${jobOf(name)}(${parseName(name).parameters})`;
}

/**
 * The kernels that they share must hold half of the time on one side; across workstreams, on both, and be several.
 * `renamed` are kernels that a known pair joins.
 */
export function areOneProgram(a: Snapshot, b: Snapshot, renamed: Set<MeasuredKernel>): boolean {
  const kinship = statedKinship(a.digest, b.digest);
  if (kinship === "one") return true;
  const mark = (kernel: MeasuredKernel): string => markOf(kernel, kinship === "workstream");
  const isShared = ({ kernels }: Snapshot, other: Snapshot): boolean => {
    const marks = new Set(other.kernels.map(mark));
    const shared = kernels.filter((kernel) => renamed.has(kernel) || marks.has(mark(kernel)));
    return (
      2 * (totalNs(shared) ?? 0) >= (totalNs(kernels) ?? 1) &&
      (kinship !== "other" || new Set(shared.map(mark)).size > 1)
    );
  };
  return kinship === "other" ? isShared(a, b) && isShared(b, a) : isShared(a, b) || isShared(b, a);
}

interface Scoped {
  digest: MeasuredDigest;
  workload: string;
}

/** Workloads match by name, unless the later digest continues the earlier one under another. */
export function isRenamedWorkload(earlier: Scoped, later: Scoped): boolean {
  const workloads = ({ digest: { measurements } }: Scoped): Set<string> =>
    new Set([...measurements.series, ...measurements.figures].map(({ workload }) => workload));
  if (!later.digest.continues.includes(earlier.digest.path)) return false;
  const [was, is] = [workloads(earlier), workloads(later)];
  const [gone, fresh] = [[...was].filter((name) => !is.has(name)), [...is].filter((name) => !was.has(name))];
  // Between two names nothing says that the input stayed, as it does where one of them is missing.
  const implied = fresh.length === 1 && (earlier.workload === "" || later.workload === "") ? fresh[0] : undefined;
  return (
    gone.length === 1 &&
    gone[0] === earlier.workload &&
    later.workload === (later.digest.measurements.continuesAs ?? implied)
  );
}
