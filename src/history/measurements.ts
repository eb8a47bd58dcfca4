// What history keeps of one digest. It is stored beside the digest's page, so it is small and is checked when read.
import * as z from "zod";
import { type CauseId, RULES } from "../diagnose/causes/rules.js";
import { CLASSES } from "../diagnose/classify.js";
import { FUSIONS } from "../diagnose/fusion.js";
import { FACTS } from "../profile/conditions.js";

/** The kernels of one series that are kept, besides those they were compared with. */
export const MOST_KERNELS = 24;

const causeId = z.enum(RULES.map(({ id }): CauseId => id));
const figure = z.number().nullable();
const numbers = z.array(z.number());
const names = z.array(z.string());

const cause = z.object({
  id: causeId,
  /** Only what chooses the words for it. */
  evidence: z.record(z.string(), z.union([z.string(), z.boolean()])),
  gain: figure,
});

const kernel = z.object({
  label: z.string(),
  name: z.string(),
  grid: numbers.nullable(),
  block: numbers.nullable(),
  class: z.enum(CLASSES),
  cause: cause.nullable(),
  otherCauses: z.array(causeId).optional(),
  /** Only where they differ from those of its series. */
  unchecked: z.array(causeId).optional(),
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
  verdict: z.enum(["faster", "slower", "same", "inconclusive"]),
  ratio: figure,
});

const advice = z.object({
  id: z.union([causeId, z.enum(FUSIONS)]),
  kernels: numbers,
  /** In percent: of these kernels' time, and of all profiled time. */
  gain: figure,
  saving: figure,
});

const series = z.object({
  variant: z.string(),
  workload: z.string(),
  isBaseline: z.boolean(),
  /** Why it was not adopted; null if it was. */
  apart: z.enum(["incorrect", "rejected", "outranked", "no-gain", "debug-build"]).nullable(),
  commit: z.string().nullable(),
  conditions: z.partialRecord(z.enum(FACTS), z.string()),
  /** The conditions that somebody typed. */
  typed: z.array(z.enum(FACTS)),
  /** One number for each run, which is equal wherever that run is used. */
  runs: numbers,
  /** How many kernels the captures have, kept or not. */
  kernelCount: z.number(),
  unchecked: z.array(causeId),
  /** In launch order. */
  kernels: z.array(kernel),
  changes: z.array(change),
  advice: z.array(advice),
});

export const measurementsSchema = z.object({
  margin: z.number(),
  /** Renames and fusions, as run.yaml gives them or the comparison found them. */
  pairs: z.array(z.object({ baseline: names, candidate: names })),
  series: z.array(series),
});

export type Measurements = z.output<typeof measurementsSchema>;
export type StoredSeries = z.output<typeof series>;
export type StoredKernel = z.output<typeof kernel>;
export type StoredCause = z.output<typeof cause>;

export interface MeasuredDigest {
  number: string;
  /** Its page, from the project's root. */
  path: string;
  date: string;
  measurements: Measurements;
}
