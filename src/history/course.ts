import { hasMoved, type Verdict } from "../compare/judge.js";
import { passesOf } from "../compare/work.js";
import type { KernelClass } from "../diagnose/classify.js";
import { totalNs } from "../model/kernel.js";
import type { Conditions } from "../model/run.js";
import { FACTS } from "../profile/conditions.js";
import { distinct, present, rankBy } from "../support/collections.js";
import type { StoredSeries } from "./measurements.js";
import { type Appearance, labelOf, type Snapshot, soleKernel } from "./snapshot.js";
import type { Step, Steps } from "./steps.js";

/** Where a measurement was published. */
export interface Source {
  /** The digest's number. */
  digest: string;
  /** Its page, from the project's root. */
  page: string;
  date: string;
  variant: string;
  commit: string | null;
}

export interface Point extends Source {
  /** The kernel's label in that digest. Kernels that count as one are joined with `+`. */
  label: string;
  /** The mean time of one launch; for several kernels, of one pass through them all. */
  launchNs: number;
  runs: number;
  class: KernelClass | null;
  /** Its first cause. `gain` is the estimated share of its time that removing the cause would save. */
  cause: { id: string; evidence: Record<string, string | boolean>; gain: number | null } | null;
  /** The verdict against the point before, or null. For a point that stands apart, against its own baseline. */
  step: Verdict | null;
  /** Its time over that of the same point; null where the two cannot be compared. */
  ratio: number | null;
}

export interface NotAdoptedPoint extends Point {
  /** `outranked`: another candidate of its digest was better. `no-gain`: it was neither faster nor accepted. */
  reason: "incorrect" | "rejected" | "outranked" | "no-gain" | "debug-build";
}

/** One kernel on one GPU, under one set of profiler settings, on one workload. */
export interface Course {
  /** Its latest label. */
  kernel: string;
  conditions: Conditions;
  workload: string;
  /** Oldest first. */
  points: Point[];
  /** Candidates that were not adopted. */
  apart: NotAdoptedPoint[];
  /** The last point against the first. */
  overall: Step | null;
  /** The way that it has moved from first to last, where no single step shows that. */
  drift: "faster" | "slower" | null;
  /** What it was fused or split into. */
  became: string | null;
}

/** A appearance of a candidate that was set apart, with the verdict of its digest. */
export interface Attempt {
  appearance: Appearance;
  step: Step | null;
}

export function sourceOf({ digest, stored }: Snapshot): Source {
  return {
    digest: digest.number,
    page: digest.path,
    date: digest.date,
    variant: stored.variant,
    commit: stored.commit,
  };
}

function pointOf(appearance: Appearance, step: Step | null): Point {
  const { snapshot, kernels } = appearance;
  const facts = soleKernel(appearance);
  const isGroup = distinct(kernels.map(({ name }) => name)).length > 1;
  return {
    ...sourceOf(snapshot),
    label: labelOf(appearance),
    launchNs: (totalNs(kernels) ?? 0) / passesOf(kernels, isGroup),
    runs: snapshot.stored.runs.length,
    class: facts?.class ?? null,
    cause: facts?.cause ?? null,
    step: step?.verdict ?? null,
    ratio: step?.ratio ?? null,
  };
}

/** Each fact as a capture gave it, else as it was typed. */
function conditionsOf(all: StoredSeries[]): Conditions {
  const known = (fact: keyof Conditions): string | null =>
    present(rankBy(all, ({ typed }) => Number(!typed.includes(fact))).map(({ conditions }) => conditions[fact]))[0] ??
    null;
  return Object.fromEntries(FACTS.map((fact) => [fact, known(fact)])) as Conditions;
}

function driftOf(overall: Step | null, later: Point[]): Course["drift"] {
  if (!overall || !hasMoved(overall) || later.some(({ step }) => step === overall.verdict)) return null;
  return overall.verdict === "faster" ? "faster" : "slower";
}

/** Null if nothing was measured on or after the day `since`. */
export function courseOf(
  { appearances, attempts, became }: { appearances: Appearance[]; attempts: Attempt[]; became: string | null },
  steps: Steps,
  since: string,
): Course | null {
  const isRecent = ({ snapshot }: Appearance): boolean => snapshot.digest.date >= since;
  const recent = appearances.filter(isRecent);
  const points = recent.map((appearance, at) => {
    const before = appearances[appearances.length - recent.length + at - 1];
    return pointOf(appearance, before ? steps.between(before, appearance) : null);
  });
  const apart = attempts
    .filter(({ appearance }) => isRecent(appearance))
    .flatMap(({ appearance, step }) =>
      present([appearance.snapshot.whyNotAdopted]).map((reason) => ({ ...pointOf(appearance, step), reason })),
    );
  const latest = points.at(-1) ?? apart.at(-1);
  if (!latest) return null;
  const [first, last] = [recent[0], recent.at(-1)];
  const overall = first && last && first !== last ? steps.between(first, last) : null;
  const series = [...appearances, ...attempts.map(({ appearance }) => appearance)].map(
    ({ snapshot }) => snapshot.stored,
  );
  return {
    kernel: latest.label,
    conditions: conditionsOf(series),
    workload: series[0]?.workload ?? "",
    points,
    apart,
    overall,
    drift: driftOf(overall, points.slice(1)),
    became,
  };
}
