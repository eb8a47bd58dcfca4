import { passesOf } from "../compare/work.js";
import { launchCount, totalNs } from "../model/kernel.js";
import type { Conditions } from "../model/run.js";
import { FACTS } from "../profile/conditions.js";
import { distinct, groupBy, present, rankBy } from "../support/collections.js";
import { type Chronology, chronologyOf } from "./chronology.js";
import { type Point, pointOf, type Step, type Track, withStep } from "./course.js";
import { type Line, linesByKernel, linesOf, tipOf } from "./lines.js";
import { Links } from "./links.js";
import type { MeasuredDigest, StoredSeries } from "./measurements.js";
import { type Appearance, labelOf, type MeasuredKernel, namesIn, type Snapshot, soleKernel } from "./snapshot.js";
import { Steps } from "./steps.js";

export type KernelTrack = Track & { kernels: MeasuredKernel[]; mostNs: number };

/** Every kernel of every digest, joined into lines. */
export interface KernelHistory {
  chronology: Chronology;
  links: Links;
  steps: Steps;
  lines: Map<MeasuredKernel, Line>;
  /** For each GPU, profiler settings and workload, the latest first. */
  tracks: KernelTrack[][];
}

/** A candidate that was not adopted, with the verdict of its digest. */
interface Attempt {
  appearance: Appearance;
  step: Step | null;
}

function pointAt(appearance: Appearance): Point {
  const { snapshot, kernels } = appearance;
  return pointOf(snapshot.digest, snapshot.stored, {
    label: labelOf(appearance),
    value: (totalNs(kernels) ?? 0) / passesOf(kernels, namesIn(appearance).length > 1),
    runs: snapshot.runs.length,
    launches: launchCount(kernels),
    kernel: soleKernel(appearance),
  });
}

/** Each fact as a capture gave it, else as it was typed. */
export function conditionsOf(all: StoredSeries[]): Conditions {
  const known = (fact: keyof Conditions): string | null => {
    const states = ({ conditions }: StoredSeries): unknown => conditions[fact];
    return (all.find((one) => states(one) && !one.typed.includes(fact)) ?? all.find(states))?.conditions[fact] ?? null;
  };
  return Object.fromEntries(FACTS.map((fact) => [fact, known(fact)])) as Conditions;
}

function trackOf(line: Line | null, attempts: Attempt[], steps: Steps): KernelTrack {
  const appearances = line?.appearances ?? [];
  const all = attempts.map(({ appearance }) => appearance).concat(appearances);
  return {
    subject: {
      ...{ kind: "kernel", unit: "ns", better: "lower", isContext: false, cpu: null },
      conditions: conditionsOf(all.map(({ snapshot }) => snapshot.stored)),
      workload: all.at(-1)?.snapshot.stored.workload ?? "",
      became: line?.next ? labelOf(tipOf(line.next)) : null,
    },
    adopted: appearances.map(pointAt),
    notAdopted: attempts.flatMap(({ appearance, step }) =>
      present([appearance.snapshot.whyNotAdopted]).map((reason) => ({
        ...withStep(pointAt(appearance), step),
        reason,
      })),
    ),
    between: (earlier, later) => steps.between(appearances[earlier] as Appearance, appearances[later] as Appearance),
    kernels: all.flatMap(({ kernels }) => kernels),
    mostNs: Math.max(...all.map(({ kernels }) => totalNs(kernels) ?? 0)),
  };
}

/** Each line with the candidates that tried to replace it. A candidate that fits no line gets a track without one. */
function tracksOf(
  group: Snapshot[],
  lines: Line[],
  { chronology, links, steps }: Omit<KernelHistory, "lines" | "tracks">,
): KernelTrack[] {
  const byKernel = linesByKernel(lines);
  const byKey = groupBy(
    lines.flatMap((line) =>
      line.appearances.flatMap(({ snapshot, kernels }) => kernels.map((kernel) => ({ line, snapshot, kernel }))),
    ),
    ({ kernel }) => kernel.key,
  );
  const homeOf = (snapshot: Snapshot, kernel: MeasuredKernel): Line | string =>
    byKernel.get(kernel) ??
    byKey
      .get(kernel.key)
      ?.findLast(
        ({ snapshot: other }) =>
          other.stored.workload === snapshot.stored.workload && links.areOneProgram(other, snapshot),
      )?.line ??
    `${snapshot.stored.workload}\n${kernel.key}`;
  const attempts = group
    .filter(({ whyNotAdopted }) => whyNotAdopted)
    .flatMap((snapshot) => {
      const changes = chronology.ownChanges.get(snapshot) ?? [];
      const paired = new Set(changes.flatMap(({ after }) => after.kernels));
      return [
        ...changes.map(({ before, after, step }) => ({ kernels: before.kernels, appearance: after, step })),
        ...snapshot.kernels
          .filter((kernel) => !paired.has(kernel))
          .map((kernel) => ({ kernels: [kernel], appearance: { snapshot, kernels: [kernel] }, step: null })),
      ].flatMap(({ kernels, ...attempt }) =>
        distinct(kernels.map((kernel) => homeOf(snapshot, kernel))).map((home) => ({ home, ...attempt })),
      );
    });
  const byHome = groupBy(attempts, ({ home }) => home);
  return [
    ...lines.map((line) => trackOf(line, byHome.get(line) ?? [], steps)),
    ...[...byHome].flatMap(([home, own]) => (typeof home === "string" ? [trackOf(null, own, steps)] : [])),
  ];
}

export function kernelHistoryOf(digests: MeasuredDigest[]): KernelHistory {
  const chronology = chronologyOf(digests);
  const links = new Links(chronology);
  const known = { chronology, links, steps: new Steps(chronology, links) };
  const groups = chronology.groups.map((group) => ({ group, lines: linesOf(group, chronology, links) }));
  const tracks = groups.flatMap(({ group, lines }) => [
    ...groupBy(tracksOf(group, lines, known), ({ subject }) => subject.workload).values(),
  ]);
  return {
    ...known,
    lines: linesByKernel(groups.flatMap(({ lines }) => lines)),
    tracks: tracks.reverse().map((own) => rankBy(own, ({ mostNs }) => mostNs)),
  };
}
