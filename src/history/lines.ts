import { groupBy, type NonEmpty } from "../support/collections.js";
import type { Chronology, OwnChange } from "./chronology.js";
import type { Links } from "./links.js";
import { isRenamedWorkload, scoped } from "./programs.js";
import { type Appearance, keyOf, type MeasuredKernel, type Snapshot } from "./snapshot.js";

/** One kernel through the snapshots of one group, under whatever names it had. */
export interface Line {
  appearances: NonEmpty<Appearance>;
  /** The line that it was fused or split into. */
  next: Line | null;
}

export const tipOf = ({ appearances }: Line): Appearance => appearances.at(-1) ?? appearances[0];
const overlap = (a: MeasuredKernel[], b: MeasuredKernel[]): boolean => a.some((kernel) => b.includes(kernel));

/** Kernels that are about to be fused count as one in every earlier snapshot that has them all. */
function jointAppearances(parts: Line[], last: Appearance): NonEmpty<Appearance> {
  const tips = parts.map(tipOf).flatMap(({ kernels }) => kernels);
  if (keyOf(tips) !== keyOf(last.kernels)) return [last];
  const bySnapshot = groupBy(
    parts.flatMap(({ appearances }) => appearances.slice(0, -1)),
    ({ snapshot }) => snapshot,
  );
  const [first = last, ...others] = [
    ...[...bySnapshot]
      .filter(([, appearances]) => appearances.length === parts.length)
      .map(([snapshot, appearances]) => ({ snapshot, kernels: appearances.flatMap(({ kernels }) => kernels) })),
    last,
  ];
  return [first, ...others];
}

/** The ways in which a snapshot's kernels continue those of an earlier one, which the `waiting` lines end in. */
function successions(earlier: Snapshot, waiting: Line[], snapshot: Snapshot, links: Links): Omit<OwnChange, "step">[] {
  const { continues } = snapshot.digest;
  const onLines = continues.length === 0 ? [] : waiting.flatMap((line) => line.appearances.map((one) => one.snapshot));
  const continued = onLines.filter(({ digest }) => continues.includes(digest.path));
  const isNamedAlike = earlier.stored.workload === snapshot.stored.workload;
  if (!isNamedAlike && !continued.some((one) => isRenamedWorkload(scoped(one), scoped(snapshot)))) return [];
  // Two builds of one digest that it did not compare are not steps of one another.
  if (earlier.digest === snapshot.digest || (continued.length === 0 && !links.areOneProgram(earlier, snapshot)))
    return [];
  const pairs = links.pairs(earlier, snapshot, continued.length > 0);
  // Workloads without a name are told apart by their work alone.
  if (snapshot.stored.workload === "" && links.isOtherWork(earlier, snapshot)) return [];
  return pairs.map(({ baseline, candidate }) => ({
    before: { snapshot: earlier, kernels: baseline },
    after: { snapshot, kernels: candidate },
  }));
}

/** Joins each kernel to the latest snapshot that has it. Candidates that were not adopted are on no line. */
export function linesOf(group: Snapshot[], { ownChanges }: Chronology, links: Links): Line[] {
  const lines: Line[] = [];
  // The lines that may go on, by the snapshot that they end in, oldest first.
  const open = new Map<Snapshot, Line[]>();
  for (const snapshot of group.filter(({ whyNotAdopted }) => !whyNotAdopted)) {
    const free = new Set(snapshot.kernels);
    const reached: Line[] = [];
    for (const [earlier, waiting] of [...open].reverse()) {
      if (free.size === 0) break;
      const own = ownChanges.get(snapshot)?.filter(({ before }) => before.snapshot === earlier) ?? [];
      const ends = { snapshot: earlier, kernels: waiting.flatMap((line) => tipOf(line).kernels) };
      if (own.length === 0 && !links.mayContinue(ends, { snapshot, kernels: [...free] })) continue;
      const tips = new Map(waiting.map((line) => [line, tipOf(line).kernels]));
      for (const { before, after } of own.length > 0 ? own : successions(earlier, waiting, snapshot, links)) {
        const parts = waiting.filter((line) => overlap(tips.get(line) ?? [], before.kernels));
        if (parts.length === 0 || !after.kernels.every((kernel) => free.has(kernel))) continue;
        for (const kernel of after.kernels) free.delete(kernel);
        const same = parts.find((line) => keyOf(tips.get(line) ?? []) === keyOf(before.kernels));
        const line = same ?? { appearances: jointAppearances(parts, before), next: null };
        line.appearances.push(after);
        reached.push(line);
        if (same) continue;
        for (const part of parts) part.next ??= line;
        lines.push(line);
      }
      const left = waiting.filter((line) => !line.next && tipOf(line).snapshot === earlier);
      if (left.length > 0) open.set(earlier, left);
      else open.delete(earlier);
    }
    const started = [...free].map((kernel): Line => ({ appearances: [{ snapshot, kernels: [kernel] }], next: null }));
    lines.push(...started);
    open.set(snapshot, [...reached, ...started]);
  }
  return lines;
}

/** The appearances that a kernel reaches after this snapshot, through any fusion. */
export function appearancesAfter(line: Line, snapshot: Snapshot): Appearance[] {
  const later = line.appearances.slice(
    line.appearances.findIndex((appearance) => appearance.snapshot === snapshot) + 1,
  );
  return [...later, ...(line.next ? appearancesAfter(line.next, tipOf(line).snapshot) : [])];
}

/** Each kernel's own line, and not that of a group which it joined later. */
export function linesByKernel(lines: Line[]): Map<MeasuredKernel, Line> {
  const lineOf = new Map<MeasuredKernel, Line>();
  for (const line of lines.toReversed())
    for (const { kernels } of line.appearances) for (const kernel of kernels) lineOf.set(kernel, line);
  return lineOf;
}
