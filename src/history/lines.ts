import type { DiagnosedKernel } from "../diagnose/diagnosed-kernel.js";
import { functionName } from "../profile/short-names.js";
import { groupBy, type NonEmpty } from "../support/collections.js";
import { memoised } from "../support/text.js";
import type { Links } from "./links.js";
import { identityOf, type Snapshot, type Stop } from "./snapshot.js";
import type { Timeline } from "./timeline.js";

/** One kernel through the snapshots of one group, under whatever names it had. */
export interface Line {
  stops: NonEmpty<Stop>;
  /** The line that it was fused or split into. */
  next: Line | null;
}

/** The earlier snapshots that one is paired with. Without a limit, the work would grow with the square of the digests. */
const MOST_LOOKS = 8;

const baseName = memoised(functionName);
export const tipOf = ({ stops }: Line): Stop => stops.at(-1) ?? stops[0];
const overlap = (a: DiagnosedKernel[], b: DiagnosedKernel[]): boolean => a.some((kernel) => b.includes(kernel));

/** Kernels that are about to be fused count as one in every earlier snapshot that has them all. */
function jointStops(parts: Line[], last: Stop): NonEmpty<Stop> {
  const tips = parts.map(tipOf).flatMap(({ kernels }) => kernels);
  if (identityOf(tips) !== identityOf(last.kernels)) return [last];
  const bySnapshot = groupBy(
    parts.flatMap(({ stops }) => stops.slice(0, -1)),
    ({ snapshot }) => snapshot,
  );
  const [first = last, ...others] = [
    ...[...bySnapshot]
      .filter(([, stops]) => stops.length === parts.length)
      .map(([snapshot, stops]) => ({ snapshot, kernels: stops.flatMap(({ kernels }) => kernels) })),
    last,
  ];
  return [first, ...others];
}

/** The ways in which a snapshot's kernels continue those of an earlier one. */
function successions(
  earlier: Snapshot,
  snapshot: Snapshot,
  timeline: Timeline,
  links: Links,
): { before: Stop; after: Stop }[] {
  const own = timeline.ownChanges.get(snapshot)?.filter(({ before }) => before.snapshot === earlier) ?? [];
  if (own.length > 0) return own;
  const { pairs, blockers } = links.between(earlier, snapshot);
  // Workloads without a name are told apart by their work alone.
  if (snapshot.traced.workload === "" && blockers.some(({ id }) => id === "different-work")) return [];
  return pairs.map(({ baseline, candidate }) => ({
    before: { snapshot: earlier, kernels: baseline },
    after: { snapshot, kernels: candidate },
  }));
}

/** Joins each kernel to the latest snapshot that has it. Candidates that were set apart are on no line. */
export function linesOf(group: Snapshot[], timeline: Timeline, links: Links): Line[] {
  const lines: Line[] = [];
  const onLine = group.filter(({ traced }) => !traced.apart);
  for (const [at, snapshot] of onLine.entries()) {
    const free = new Set(snapshot.kernels);
    const open = groupBy(
      lines.filter(({ next }) => !next),
      (line) => tipOf(line).snapshot,
    );
    const names = new Set(snapshot.kernels.map(({ name }) => baseName(name)));
    const compared = new Set(timeline.ownChanges.get(snapshot)?.map(({ before }) => before.snapshot));
    let looks = 0;
    for (const earlier of onLine.slice(0, at).reverse()) {
      const waiting = open.get(earlier);
      if (!waiting || free.size === 0) continue;
      const mayContinue = (): boolean =>
        earlier.kernels.some(({ name }) => names.has(baseName(name))) || links.renames(earlier, snapshot).length > 0;
      if (!compared.has(earlier) && (looks >= MOST_LOOKS || !mayContinue())) continue;
      looks++;
      const tips = new Map(waiting.map((line) => [line, tipOf(line).kernels]));
      for (const { before, after } of successions(earlier, snapshot, timeline, links)) {
        const parts = waiting.filter((line) => overlap(tips.get(line) ?? [], before.kernels));
        if (parts.length === 0 || !after.kernels.every((kernel) => free.has(kernel))) continue;
        for (const kernel of after.kernels) free.delete(kernel);
        const same = parts.find((line) => identityOf(tips.get(line) ?? []) === identityOf(before.kernels));
        if (same) same.stops.push(after);
        else {
          const joint: Line = { stops: [...jointStops(parts, before), after], next: null };
          for (const part of parts) part.next ??= joint;
          lines.push(joint);
        }
      }
    }
    lines.push(...[...free].map((kernel): Line => ({ stops: [{ snapshot, kernels: [kernel] }], next: null })));
  }
  return lines;
}

/** The stops that a kernel reaches after this snapshot, through any fusion. */
export function stopsAfter(line: Line, snapshot: Snapshot): Stop[] {
  const later = line.stops.slice(line.stops.findIndex((stop) => stop.snapshot === snapshot) + 1);
  return [...later, ...(line.next ? stopsAfter(line.next, tipOf(line).snapshot) : [])];
}

/** Each kernel's own line, and not that of a group which it joined later. */
export function linesByKernel(lines: Line[]): Map<DiagnosedKernel, Line> {
  const entries = lines.flatMap((line) =>
    line.stops.flatMap(({ kernels }) => kernels.map((kernel) => [kernel, line] as const)),
  );
  return new Map(entries.reverse());
}
