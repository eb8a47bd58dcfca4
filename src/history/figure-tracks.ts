// End-to-end figures, benchmarks and steps, which go by their names and have no profiler settings.
import { criteriaFor, judge, OTHER_DAY_MARGIN, spreadOf } from "../compare/judge.js";
import { figureKey, verdictWord } from "../compare/timed-series.js";
import { isSameGpu } from "../gpu/gpu-name.js";
import { parseUnit } from "../gpu/units.js";
import type { Conditions } from "../model/run.js";
import { FACTS } from "../profile/conditions.js";
import { groupBy, type NonEmpty, present, rankBy, remember } from "../support/collections.js";
import { fold } from "../support/text.js";
import { type Point, pointOf, type Step, type Track, withStep } from "./course.js";
import type { KernelHistory } from "./kernel-tracks.js";
import type { MeasuredDigest, StoredFigure } from "./measurements.js";
import { areSaidToBeOne, isRenamedWorkload } from "./programs.js";
import { stepOf } from "./steps.js";

export type Reading = StoredFigure & { digest: MeasuredDigest };
export type FigureTrack = Track & { readings: Reading[] };

interface FigureLine {
  adopted: Reading[];
  notAdopted: Reading[];
  /** What a later reading must match. */
  latest: Reading;
  /** The baseline that each candidate's own verdict is against, which may be an earlier digest's runs. */
  baselines: Map<MeasuredDigest, Reading>;
}

const UNKNOWN = Object.fromEntries(FACTS.map((fact) => [fact, null])) as Conditions;

/** A figure that one digest gives in seconds or TB/s, and the next in milliseconds or GB/s, is one figure. */
function inCommonUnit(figure: StoredFigure, rateUnits: Map<string, string>): StoredFigure {
  const own = parseUnit(figure.unit ?? "?");
  if (!figure.unit || (own?.kind !== "time" && own?.kind !== "byteRate")) return figure;
  const given = figure.unit;
  const unit = own.kind === "time" ? "ns" : remember(rateUnits, fold(figure.name), () => given);
  const scale = own.scale / (parseUnit(unit)?.scale ?? 1);
  const values = figure.values.map((value) => value * scale);
  return { ...figure, unit, values, resolution: figure.resolution * scale };
}

export const statedValue = (reading: Reading): number => spreadOf(reading)?.mean ?? 0;
const pointAt = (reading: Reading): Point =>
  pointOf(reading.digest, reading, { label: reading.name, value: statedValue(reading), runs: reading.values.length });

function ownStep(reading: Reading): Step | null {
  const { change } = reading;
  return change ? { ...change, word: verdictWord(reading, change.verdict), atOneClock: false } : null;
}

/** One reading against another digest's. */
export function stepBetween(before: Reading, after: Reading, tests: number): Step {
  const { unit, better } = after;
  const margin = Math.max(OTHER_DAY_MARGIN, before.digest.measurements.margin, after.digest.measurements.margin);
  // A share that goes from 0.1% to 0.5% has not moved fivefold in any way that matters.
  if (unit === "%" && Math.abs(statedValue(after) - statedValue(before)) < margin)
    return { verdict: "same", word: "same", ratio: null, atOneClock: false };
  const change = judge(before, after, criteriaFor(tests, 0, margin).headline, { higherIsBetter: better === "higher" });
  return { ...stepOf({ ...change, better }), word: verdictWord(after, change.verdict) };
}

type Kinship = (a: MeasuredDigest, b: MeasuredDigest) => boolean | null;

/** Whether two digests measure one program, by their kernels or else by run.yaml. Null where neither tells. */
export function kinshipIn({ chronology, links }: KernelHistory): Kinship {
  const snapshots = groupBy(chronology.snapshots, ({ digest }) => digest);
  return (a, b) => {
    const [before, after] = [snapshots.get(a), snapshots.get(b)];
    return before && after ? before.some((earlier) => links.areOneProgram(earlier, after[0])) : areSaidToBeOne(a, b);
  };
}

function trackOf({ adopted, notAdopted, latest, baselines }: FigureLine, tests: number, kinship: Kinship): FigureTrack {
  // A benchmark's name is its author's own, and a reused baseline ties two digests too.
  const areTied = ({ digest: a }: Reading, { digest: b }: Reading): boolean =>
    latest.kind === "benchmark" || baselines.get(b)?.digest === a || kinship(a, b) === true;
  const { kind, unit, better, isContext = false, gpu = null, cpu = null, workload } = latest;
  return {
    subject: { kind, unit, better, isContext, conditions: { ...UNKNOWN, gpu }, cpu, workload, became: null },
    readings: adopted,
    adopted: adopted.map(pointAt),
    notAdopted: notAdopted.flatMap((reading) =>
      present([reading.apart]).map((reason) => ({ ...withStep(pointAt(reading), ownStep(reading)), reason })),
    ),
    between(earlier, later) {
      const [before, after] = [adopted[earlier], adopted[later]] as [Reading, Reading];
      const own = baselines.get(after.digest) === before ? ownStep(after) : null;
      if (own) return own;
      const isTied =
        areTied(before, after) ||
        adopted.slice(earlier, later).every((one, at) => areTied(one, adopted[earlier + at + 1] as Reading));
      return { ...stepBetween(before, after, tests), ...(!isTied && { isAssumed: true }) };
    },
  };
}

/** `digests` are in order of date. */
export function figureTracksOf(digests: MeasuredDigest[], known: KernelHistory): FigureTrack[] {
  const kinship = kinshipIn(known);
  const continues = ({ latest, adopted, baselines }: FigureLine, reading: Reading): boolean =>
    // Builds that a digest did not compare are not steps of one another.
    (latest.digest !== reading.digest || baselines.has(reading.digest) || reading.apart !== null) &&
    (latest.gpu && reading.gpu ? isSameGpu(latest.gpu, reading.gpu, true) : latest.gpu === reading.gpu) &&
    (!latest.cpu || !reading.cpu || fold(latest.cpu) === fold(reading.cpu)) &&
    (latest.workload === reading.workload || adopted.some((earlier) => isRenamedWorkload(earlier, reading))) &&
    kinship(latest.digest, reading.digest) !== false;

  const linesOf = (readings: NonEmpty<Reading>): FigureLine[] => {
    const lines: FigureLine[] = [];
    for (const reading of readings) {
      const fitting = lines.filter((other) => continues(other, reading));
      const [line = { adopted: [], notAdopted: [], latest: reading, baselines: new Map() }] = rankBy(
        fitting.reverse(),
        ({ latest }) => Number(latest.digest === reading.digest) * 2 + Number(latest.variant === reading.variant),
      );
      if (!fitting.includes(line)) lines.push(line);
      const reused = reading.isBaseline
        ? line.adopted.find(({ values }) => `${values}` === `${reading.values}`)
        : undefined;
      if (reading.isBaseline) line.baselines.set(reading.digest, reused ?? reading);
      if (!reused) (reading.apart ? line.notAdopted : line.adopted).push(reading);
      if (!reading.apart) line.latest = reading;
    }
    return lines;
  };
  const rateUnits = new Map<string, string>();
  const readings = digests.flatMap((digest) => {
    const baselineFirst = rankBy(digest.measurements.figures, ({ isBaseline }) => Number(isBaseline));
    return baselineFirst.map((figure) => ({ ...inCommonUnit(figure, rateUnits), digest }));
  });
  const alike = groupBy(readings, (reading) => [figureKey(reading), reading.better, reading.method].join("\n"));
  // One kind of figure shares one chance of a false step.
  const ofKind = groupBy(readings, ({ kind }) => kind);
  return [...alike.values()]
    .flatMap(linesOf)
    .map((line) => trackOf(line, ofKind.get(line.latest.kind)?.length ?? 1, kinship));
}
