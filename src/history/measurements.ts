// What history keeps of one digest. It is stored beside the digest's page, so it is small and is checked when read.
import * as z from "zod";
import { type CauseId, MATRIX_RULES, RULES } from "../diagnose/causes/rules.js";
import { CLASSES } from "../diagnose/classify.js";
import { FUSIONS } from "../diagnose/fusion.js";
import { FACTS } from "../profile/conditions.js";
import { distinct, present } from "../support/collections.js";

/** The kernels of one series that are kept, besides those they were compared with. */
export const MOST_KERNELS = 60;

const causeId = z.enum([...RULES, ...MATRIX_RULES].map(({ id }): CauseId => id));
const verdict = z.enum(["faster", "slower", "same", "inconclusive"]);
const figure = z.number().nullable();
const numbers = z.array(z.number());
const names = z.array(z.string());

const cause = z.object({
  id: causeId,
  /** Only what chooses the words for it. */
  evidence: z.record(z.string(), z.union([z.string(), z.boolean()])),
  gain: figure,
  atMost: z.boolean().optional(),
});

const rates = z.object({
  arithmetic: z.string().nullable(),
  operationsPerSecond: figure,
  bytesPerSecond: figure,
  /** The operations were worked out from a pipe's activity, and not counted. */
  estimated: z.boolean().optional(),
});

const kernel = z.object({
  label: z.string(),
  name: z.string(),
  grid: numbers.nullable(),
  block: numbers.nullable(),
  /** Its operations, where one name and shape cover several problem sizes. */
  problem: z.string().optional(),
  class: z.enum(CLASSES),
  /** A cause that this release no longer has costs only itself. */
  cause: cause.nullable().catch(null),
  otherCauses: names.optional(),
  /** Only where they differ from those of its series. */
  unchecked: names.optional(),
  rates: rates.optional(),
  launches: z.number(),
  timed: z.number(),
  totalNs: z.number(),
  /** Its shortest and longest launch, and the last digit that durations were printed with. */
  rangeNs: z.tuple([z.number(), z.number(), z.number()]),
  metrics: z.record(z.string(), z.number()),
  /** In each run: summed time, cycles of one launch, and the timed launches if the runs disagree. 0 is missing. */
  runNs: numbers,
  runCycles: numbers.optional(),
  runTimed: numbers.optional(),
});

/** The digest's own verdict on some kernels, each given by its place in its series. */
const change = z.object({
  baseline: numbers,
  candidate: numbers,
  verdict,
  ratio: figure,
  atOneClock: z.boolean().optional(),
});

const advice = z.object({
  id: z.union([causeId, z.enum(FUSIONS)]),
  kernels: numbers,
  /** In percent: of these kernels' time, and of all profiled time. */
  gain: figure,
  saving: figure,
});

/** One variant on one workload. */
const build = z.object({
  variant: z.string(),
  workload: z.string(),
  isBaseline: z.boolean(),
  /** Why it was not adopted; null if it was. */
  apart: z.enum(["incorrect", "rejected", "outranked", "no-gain", "debug-build"]).nullable(),
  commit: z.string().nullable(),
  driver: z.string().optional(),
});

/** An end-to-end figure, a benchmark or a figure of a step, with the digest's own verdict on it. */
const timedFigure = build.extend({
  kind: z.enum(["end-to-end", "benchmark", "step"]),
  name: z.string(),
  unit: z.string().nullable(),
  better: z.enum(["higher", "lower"]),
  values: numbers,
  resolution: z.number(),
  gpu: z.string().optional(),
  cpu: z.string().optional(),
  method: z.string().optional(),
  isContext: z.boolean().optional(),
  change: z.object({ verdict, ratio: figure }).optional(),
});

const series = build.extend({
  conditions: z.partialRecord(z.enum(FACTS), z.string()),
  /** The conditions that somebody typed. */
  typed: z.array(z.enum(FACTS)),
  /** One number for each run, which is equal wherever that run is used. */
  runs: numbers,
  /** How many kernels the captures have, kept or not. */
  kernelCount: z.number(),
  unchecked: names,
  /** In launch order. */
  kernels: z.array(kernel),
  changes: z.array(change),
  advice: z.array(advice.nullable().catch(null)).transform(present),
});

export const measurementsSchema = z.object({
  margin: z.number(),
  /** Renames and fusions, as run.yaml gives them or the comparison found them. */
  pairs: z.array(z.object({ baseline: names, candidate: names })),
  /** The digests that it continues, as run.yaml names them, and what it calls their workload. */
  continues: names.optional(),
  continuesAs: z.string().optional(),
  /** The programs that its reproducer runs, which tell whose figures they are where it has no kernels. */
  programs: names.optional(),
  series: z.array(series),
  figures: z.array(timedFigure).default([]),
});

export type Measurements = z.output<typeof measurementsSchema>;
export type StoredSeries = z.output<typeof series>;
export type StoredKernel = z.output<typeof kernel>;
export type Build = z.output<typeof build>;
export type WhyNotAdopted = Exclude<Build["apart"], null>;
export type StoredFigure = z.output<typeof timedFigure>;
export type StoredRates = z.output<typeof rates>;
export type StoredCause = z.output<typeof cause>;

export interface MeasuredDigest {
  number: string;
  /** Its page, from the project's root. */
  path: string;
  date: string;
  workstream: string | null;
  /** The pages of the digests that it continues or supersedes. */
  continues: string[];
  isSuperseded: boolean;
  measurements: Measurements;
}

export function workloadsOf({ measurements: { series, figures } }: MeasuredDigest): string[] {
  return distinct([...series, ...figures].map(({ workload }) => workload));
}

export function hasStepTime({ measurements }: MeasuredDigest, workload: string): boolean {
  return measurements.figures.some((one) => one.kind === "step" && !one.isContext && one.workload === workload);
}
