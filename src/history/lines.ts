import { functionName } from "../profile/short-names.js";
import { groupBy, type NonEmpty } from "../support/collections.js";
import { memoised } from "../support/text.js";
import type { Chronology } from "./chronology.js";
import type { Links } from "./links.js";
import { type Appearance, keyOf, type MeasuredKernel, type Snapshot } from "./snapshot.js";

/** One kernel through the snapshots of one group, under whatever names it had. */
export interface Line {
  appearances: NonEmpty<Appearance>;
  /** The line that it was fused or split into. */
  next: Line | null;
}

/** The earlier snapshots that one is paired with. Without a limit, the work would grow with the square of the digests. */
const MOST_LOOKS = 8;

const baseName = memoised(functionName);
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

/** The ways in which a snapshot's kernels continue those of an earlier one. */
function successions(
  earlier: Snapshot,
  snapshot: Snapshot,
  chronology: Chronology,
  links: Links,
): { before: Appearance; after: Appearance }[] {
  const own = chronology.ownChanges.get(snapshot)?.filter(({ before }) => before.snapshot === earlier) ?? [];
  if (own.length > 0) return own;
  const { pairs, isOtherWork } = links.between(earlier, snapshot);
  // Workloads without a name are told apart by their work alone.
  if (snapshot.stored.workload === "" && isOtherWork) return [];
  return pairs.map(({ baseline, candidate }) => ({
    before: { snapshot: earlier, kernels: baseline },
    after: { snapshot, kernels: candidate },
  }));
}

/** Joins each kernel to the latest snapshot that has it. Candidates that were set apart are on no line. */
export function linesOf(group: Snapshot[], chronology: Chronology, links: Links): Line[] {
  const lines: Line[] = [];
  const onLine = group.filter(({ whyNotAdopted }) => !whyNotAdopted);
  for (const [at, snapshot] of onLine.entries()) {
    const free = new Set(snapshot.kernels);
    const open = groupBy(
      lines.filter(({ next }) => !next),
      (line) => tipOf(line).snapshot,
    );
    const names = new Set(snapshot.kernels.map(({ name }) => baseName(name)));
    const compared = new Set(chronology.ownChanges.get(snapshot)?.map(({ before }) => before.snapshot));
    let looks = 0;
    for (const earlier of onLine.slice(0, at).reverse()) {
      const waiting = open.get(earlier);
      if (!waiting || free.size === 0) continue;
      const mayContinue = (): boolean =>
        earlier.kernels.some(({ name }) => names.has(baseName(name))) || links.renames(earlier, snapshot).length > 0;
      if (!compared.has(earlier) && (looks >= MOST_LOOKS || !mayContinue())) continue;
      looks++;
      const tips = new Map(waiting.map((line) => [line, tipOf(line).kernels]));
      for (const { before, after } of successions(earlier, snapshot, chronology, links)) {
        const parts = waiting.filter((line) => overlap(tips.get(line) ?? [], before.kernels));
        if (parts.length === 0 || !after.kernels.every((kernel) => free.has(kernel))) continue;
        for (const kernel of after.kernels) free.delete(kernel);
        const same = parts.find((line) => keyOf(tips.get(line) ?? []) === keyOf(before.kernels));
        if (same) same.appearances.push(after);
        else {
          const joint: Line = { appearances: [...jointAppearances(parts, before), after], next: null };
          for (const part of parts) part.next ??= joint;
          lines.push(joint);
        }
      }
    }
    lines.push(...[...free].map((kernel): Line => ({ appearances: [{ snapshot, kernels: [kernel] }], next: null })));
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
  const entries = lines.flatMap((line) =>
    line.appearances.flatMap(({ kernels }) => kernels.map((kernel) => [kernel, line] as const)),
  );
  return new Map(entries.reverse());
}
