import { hasMoved, type Verdict } from "../compare/judge.js";
import { passesOf } from "../compare/work.js";
import type { KernelClass } from "../diagnose/classify.js";
import { totalNs } from "../model/kernel.js";
import type { Conditions } from "../model/run.js";
import { conditionsOfAll } from "../profile/conditions.js";
import { distinct, present } from "../support/collections.js";
import { factsOf, labelOf, type Snapshot, type Stop } from "./snapshot.js";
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

export interface ApartPoint extends Point {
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
  apart: ApartPoint[];
  /** The last point against the first. */
  overall: Step | null;
  /** The way that it has moved from first to last, where no single step shows that. */
  drift: "faster" | "slower" | null;
  /** What it was fused or split into. */
  became: string | null;
}

/** A stop of a candidate that was set apart, with the verdict of its digest. */
export interface Attempt {
  stop: Stop;
  step: Step | null;
}

export function sourceOf({ digest, traced }: Snapshot): Source {
  return {
    digest: digest.number,
    page: digest.path,
    date: digest.date,
    variant: traced.variant,
    commit: traced.commit,
  };
}

function pointOf(stop: Stop, step: Step | null): Point {
  const { snapshot, kernels } = stop;
  const facts = factsOf(stop);
  const isGroup = distinct(kernels.map(({ name }) => name)).length > 1;
  return {
    ...sourceOf(snapshot),
    label: labelOf(stop),
    launchNs: (totalNs(kernels) ?? 0) / passesOf(kernels, isGroup),
    runs: snapshot.traced.runs.length,
    class: facts?.class ?? null,
    cause: facts?.cause ?? null,
    step: step?.verdict ?? null,
    ratio: step?.ratio ?? null,
  };
}

function driftOf(overall: Step | null, later: Point[]): Course["drift"] {
  if (!overall || !hasMoved(overall) || later.some(({ step }) => step === overall.verdict)) return null;
  return overall.verdict === "faster" ? "faster" : "slower";
}

/** Null if nothing was measured on or after the day `since`. */
export function courseOf(
  { stops, attempts, became }: { stops: Stop[]; attempts: Attempt[]; became: string | null },
  steps: Steps,
  since: string,
): Course | null {
  const isRecent = ({ snapshot }: Stop): boolean => snapshot.digest.date >= since;
  const recent = stops.filter(isRecent);
  const points = recent.map((stop, at) => {
    const before = stops[stops.length - recent.length + at - 1];
    return pointOf(stop, before ? steps.between(before, stop) : null);
  });
  const apart = attempts
    .filter(({ stop }) => isRecent(stop))
    .flatMap(({ stop, step }) =>
      present([stop.snapshot.traced.apart]).map((reason) => ({ ...pointOf(stop, step), reason })),
    );
  const latest = points.at(-1) ?? apart.at(-1);
  if (!latest) return null;
  const [first, last] = [recent[0], recent.at(-1)];
  const overall = first && last && first !== last ? steps.between(first, last) : null;
  const series = [...stops, ...attempts.map(({ stop }) => stop)].map(({ snapshot }) => snapshot.series);
  return {
    kernel: latest.label,
    conditions: conditionsOfAll(series),
    workload: series[0]?.workload ?? "",
    points,
    apart,
    overall,
    drift: driftOf(overall, points.slice(1)),
    became,
  };
}
