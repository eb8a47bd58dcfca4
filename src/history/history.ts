import { totalNs } from "../model/kernel.js";
import { groupBy, present, rankBy } from "../support/collections.js";
import { type Advice, adviceOf } from "./advice.js";
import { type Chronology, chronologyOf } from "./chronology.js";
import { type Attempt, type Course, courseOf } from "./course.js";
import { type Line, linesByKernel, linesOf, tipOf } from "./lines.js";
import { Links } from "./links.js";
import type { MeasuredDigest } from "./measurements.js";
import { type Appearance, labelOf, type MeasuredKernel, type Snapshot } from "./snapshot.js";
import { Steps } from "./steps.js";

/** What `ncu-digest history --format json` prints. */
export interface History {
  /** One for each kernel, GPU, profiler settings and workload. The best-measured conditions and largest kernels come first. */
  series: Course[];
  /** What the digests recommended, and what came of it, largest first. */
  advice: Advice[];
}

export interface HistoryOptions {
  /** Keeps the series that have such a kernel at any point, and the advice on them. */
  isWanted?: ((kernel: MeasuredKernel) => boolean) | undefined;
  /** The first day, or month, to show. */
  since?: string | undefined;
}

interface Strand {
  appearances: Appearance[];
  attempts: Attempt[];
  became: string | null;
}

/** Each line with the candidates that tried to replace it. A candidate that fits no line gets a strand without one. */
function strandsOf(group: Snapshot[], lines: Line[], { ownChanges }: Chronology): Strand[] {
  const byKernel = linesByKernel(lines);
  const byKey = new Map([...byKernel].map(([{ key }, line]) => [key, line]));
  const attempts = group
    .filter(({ whyNotAdopted }) => whyNotAdopted)
    .flatMap((snapshot) => {
      const changes = ownChanges.get(snapshot) ?? [];
      const unpaired = snapshot.kernels.filter(
        (kernel) => !changes.some(({ after }) => after.kernels.includes(kernel)),
      );
      return [
        ...changes.map(({ before, after, ...step }) => ({ kernels: before.kernels, appearance: after, step })),
        ...unpaired.map((kernel) => ({ kernels: [kernel], appearance: { snapshot, kernels: [kernel] }, step: null })),
      ].flatMap(({ kernels, ...attempt }) =>
        kernels.map((kernel) => ({ home: byKernel.get(kernel) ?? byKey.get(kernel.key) ?? kernel.key, attempt })),
      );
    });
  const byHome = groupBy(attempts, ({ home }) => home);
  const attemptsAt = (home: Line | string): Attempt[] => byHome.get(home)?.map(({ attempt }) => attempt) ?? [];
  return [
    ...lines.map((line) => ({
      appearances: line.appearances,
      attempts: attemptsAt(line),
      became: line.next && labelOf(tipOf(line.next)),
    })),
    ...[...byHome.keys()]
      .filter((home) => typeof home === "string")
      .map((key) => ({ appearances: [], attempts: attemptsAt(key), became: null })),
  ];
}

const appearancesOf = ({ appearances, attempts }: Strand): Appearance[] => [
  ...appearances,
  ...attempts.map(({ appearance }) => appearance),
];

export function historyOf(
  digests: MeasuredDigest[],
  { isWanted = () => true, since = "" }: HistoryOptions = {},
): History {
  const chronology = chronologyOf(digests);
  const links = new Links(chronology.pairs);
  const steps = new Steps(chronology, links);
  const groups = chronology.groups.toReversed().map((group) => ({
    group,
    lines: linesOf(group, chronology, links),
  }));
  const byGroup = groups.map(({ group, lines }) =>
    rankBy(
      strandsOf(group, lines, chronology).filter((strand) =>
        appearancesOf(strand).some(({ kernels }) => kernels.some(isWanted)),
      ),
      (strand) => Math.max(...appearancesOf(strand).map(({ kernels }) => totalNs(kernels) ?? 0)),
    ),
  );
  // The conditions under which these kernels were measured most often come first.
  const strands = rankBy(byGroup, (own) => own.flatMap(appearancesOf).length).flat();
  // A lone point that was then fused is told by the line of the fused kernel.
  const told = strands.filter(({ appearances, became }) => !became || appearances.length > 1);
  const wanted = new Set(strands.flatMap(appearancesOf).flatMap(({ kernels }) => kernels));
  const lines = linesByKernel(groups.flatMap((entry) => entry.lines));
  const advice = adviceOf({ chronology, steps, lines }, ({ kernels }) => kernels.some((kernel) => wanted.has(kernel)));
  return {
    series: present(told.map((strand) => courseOf(strand, steps, since))),
    advice: advice.filter(({ state, outcome }) => state === "open" || (outcome?.date ?? "") >= since),
  };
}
