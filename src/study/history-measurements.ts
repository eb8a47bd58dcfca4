import { createHash } from "node:crypto";
import type { KernelChange } from "../compare/kernel-change.js";
import { SIDES } from "../compare/pair.js";
import { inEachRun, timedLaunches, timeSample } from "../compare/samples.js";
import type { DiagnosedKernel } from "../diagnose/diagnosed-kernel.js";
import type { Cause } from "../diagnose/find-causes.js";
import type { ProfiledSeries } from "../diagnose/profile.js";
import {
  type Measurements,
  MOST_KERNELS,
  type StoredCause,
  type StoredKernel,
  type StoredSeries,
} from "../history/measurements.js";
import { type KernelId, totalNs } from "../model/kernel.js";
import type { Run } from "../model/run.js";
import { FACTS, statedFor } from "../profile/conditions.js";
import { distinct, distinctBy, groupBy, present, rankBy } from "../support/collections.js";
import { withoutPrivateParts } from "../support/privacy.js";
import type { Study } from "./from-folder.js";
import { buildOf, programsOf, short, storedFigures } from "./history-figures.js";

export interface MeasurementOptions {
  /** The series whose recommendations the digest gives. */
  focus: ProfiledSeries | undefined;
  /** Kernels to keep however small they are. */
  isWanted?: ((kernel: DiagnosedKernel) => boolean) | undefined;
}

const MOST_RUNS = 20;
const MOST_SERIES = 16;
/** What tells whether two sides did the same work, with the same code, and whether a kernel follows the clock. */
const WORK_METRICS = ["registers", "staticShared", "dramBytes", "dram", "compute", "l1"] as const;

export const shortOrNull = (value: number | null): number | null => (value === null ? null : short(value));

function markOf({ fingerprint, processes, kernels }: Run): number {
  const facts = [fingerprint, processes, Math.round(totalNs(kernels) ?? 0)];
  return createHash("sha256").update(JSON.stringify(facts)).digest().readUIntBE(0, 5);
}

/** The largest kernels, with all shapes of a name or none: a shape that is left out would look like one that changed. */
function largestOf({ profile }: ProfiledSeries): DiagnosedKernel[] {
  const names = [...groupBy(profile.kernels, ({ name }) => name).values()];
  const kept: DiagnosedKernel[] = [];
  for (const shapes of rankBy(names, totalNs)) if (kept.length + shapes.length <= MOST_KERNELS) kept.push(...shapes);
  return kept.length > 0 ? kept : profile.kernels.slice(0, MOST_KERNELS);
}

function storedCause({ id, evidence, gain, atMost }: Cause): StoredCause {
  const words = Object.entries(evidence).filter(([, value]) => typeof value === "string" || typeof value === "boolean");
  return { id, evidence: Object.fromEntries(words), gain: shortOrNull(gain), ...(atMost && { atMost }) };
}

const problemOf = ({ key }: DiagnosedKernel): string => /\n(\S+) operations$/.exec(key)?.[1] ?? "";

function storedKernel(kernel: DiagnosedKernel, series: ProfiledSeries, usual: string[]): StoredKernel {
  const { label, name, grid, block, launches, timed, unchecked, metrics } = kernel;
  const [first, ...others] = kernel.causes;
  const { arithmetic, operationsPerSecond, bytesPerSecond, estimated } = kernel.rates;
  const runs = inEachRun(series, [kernel]);
  const runCycles = runs.map((run) => Math.round(timeSample([run], "launch").cycles[0] ?? 0));
  const runTimed = runs.map(timedLaunches);
  return {
    ...{ label, name: withoutPrivateParts(name), grid, block, class: kernel.class },
    ...(problemOf(kernel) && { problem: problemOf(kernel) }),
    cause: first ? storedCause(first) : null,
    ...(others.length > 0 && { otherCauses: others.map(({ id }) => id) }),
    ...(unchecked.join() !== usual.join() && { unchecked }),
    ...((operationsPerSecond || bytesPerSecond) && {
      rates: {
        arithmetic,
        operationsPerSecond: shortOrNull(operationsPerSecond),
        bytesPerSecond: shortOrNull(bytesPerSecond),
        ...(estimated && { estimated }),
      },
    }),
    ...{ launches, timed, totalNs: short(kernel.totalNs ?? 0) },
    rangeNs: [short(kernel.minNs ?? 0), short(kernel.maxNs ?? 0), short(kernel.stepNs)],
    metrics: Object.fromEntries(
      WORK_METRICS.flatMap((id) => present([metrics[id]]).map((value) => [id, short(value)])),
    ),
    runNs: runs.map((run) => short(totalNs(run) ?? 0)),
    ...(runCycles.some(Boolean) && { runCycles }),
    ...(runTimed.some((count) => count !== timed) && { runTimed }),
  };
}

/** Each kernel's first cause is its own piece of advice, even where the digest words several as one. */
function storedAdvice({ profile }: ProfiledSeries, kept: DiagnosedKernel[]): StoredSeries["advice"] {
  return profile.recommendations.flatMap(({ id, keys, gain, saving, savedLaunches }) => {
    const members = present(keys.map((key) => kept.find((kernel) => kernel.key === key)));
    const entry = (kernels: DiagnosedKernel[], percent: number | null, ofAll: number | null) => {
      const places = kernels.map((kernel) => kept.indexOf(kernel));
      return { id, kernels: places, gain: shortOrNull(percent), saving: shortOrNull(ofAll) };
    };
    if (savedLaunches !== null) return members.length > 0 ? [entry(members, gain, saving)] : [];
    return members.map((kernel) => {
      const own = kernel.causes[0]?.gain ?? null;
      return entry([kernel], own && 100 * own, own && own * (kernel.share ?? 0));
    });
  });
}

function storedChanges(
  changes: KernelChange[],
  baseline: DiagnosedKernel[],
  own: DiagnosedKernel[],
): StoredSeries["changes"] {
  const placesOf = (keys: KernelId[], kept: DiagnosedKernel[]): number[] =>
    keys.map((key) => kept.findIndex((kernel) => kernel.key === key));
  const stored = changes.flatMap(({ keys, verdict, ratio, reason, clock }) => {
    if (verdict === "added" || verdict === "removed") return [];
    const places = { baseline: placesOf(keys.baseline, baseline), candidate: placesOf(keys.candidate, own) };
    if (SIDES.some((side) => places[side].includes(-1))) return [];
    const known = reason === "not-comparable" ? null : shortOrNull(ratio);
    return [{ ...places, verdict, ratio: known, ...(clock?.isRestated && { atOneClock: true }) }];
  });
  return rankBy(stored, ({ candidate }) => -Math.min(...candidate));
}

/** What history needs of a study. */
export function measurementsOf(study: Study, { focus, isWanted }: MeasurementOptions): Measurements {
  const { analysis, spec } = study;
  const { comparison, thresholds } = analysis;
  const compared = comparison?.candidates.flatMap(({ workloads }) => workloads) ?? [];
  const changesOf = ({ variant, workload }: ProfiledSeries): KernelChange[] =>
    compared.find((entry) => entry.variant === variant && entry.workload === workload)?.kernels ?? [];
  const timed = analysis.featured.filter(({ profile }) => profile.totalNs);
  const adopted = timed.filter((series) => !buildOf(study, series).apart);
  const chosen = rankBy(
    timed,
    (series) => 2 * Number(adopted.includes(series)) + Number(series.workload === focus?.workload),
  ).slice(0, MOST_SERIES);

  // A kernel that is kept on one side of a comparison is kept on the other.
  const keysByWorkload = new Map(
    [...groupBy(chosen, ({ workload }) => workload)].map(([workload, same]) => {
      const own = same.flatMap((series) => [
        ...largestOf(series),
        ...(isWanted ? series.profile.kernels.filter(isWanted) : []),
      ]);
      const keys = new Set(own.map(({ key }) => key));
      const paired = same.flatMap(changesOf).map((change) => SIDES.flatMap((side) => change.keys[side]));
      const partners = paired.filter((all) => all.length <= MOST_KERNELS && all.some((key) => keys.has(key)));
      return [workload, new Set([...keys, ...partners.flat()])];
    }),
  );
  const keptOf = (series: ProfiledSeries | undefined): DiagnosedKernel[] => {
    const kept =
      series?.profile.kernels.filter(({ key, totalNs: ns }) => ns && keysByWorkload.get(series.workload)?.has(key)) ??
      [];
    // History joins kernels by name, shape and problem size alone.
    const unique = distinctBy(
      kept,
      (one) => `${withoutPrivateParts(one.name)} ${one.grid} ${one.block} ${problemOf(one)}`,
    );
    return rankBy(unique, ({ key }) => -(series?.runs[0]?.kernels.findIndex((kernel) => kernel.key === key) ?? 0));
  };

  const storedSeries = (whole: ProfiledSeries): StoredSeries => {
    const { workload, profile } = whole;
    const series = { ...whole, runs: distinctBy(whole.runs, markOf).slice(0, MOST_RUNS) };
    const kept = keptOf(whole);
    const stated = FACTS.map((fact) => ({ fact, values: statedFor(whole, fact) })).filter(
      ({ values }) => values.length > 0,
    );
    const [[commonest] = []] = rankBy(
      [...groupBy(kept, ({ unchecked }) => unchecked.join()).values()],
      ({ length }) => length,
    );
    const unchecked = commonest?.unchecked ?? [];
    const baseline = chosen.find((other) => other.variant === comparison?.baseline && other.workload === workload);
    return {
      ...buildOf(study, whole),
      conditions: Object.fromEntries(
        stated.map(({ fact, values }) => [fact, values.map(({ value }) => value).join(" and ")]),
      ),
      typed: stated.filter(({ values }) => values[0]?.typed).map(({ fact }) => fact),
      runs: series.runs.map(markOf),
      kernelCount: profile.kernels.length,
      unchecked,
      kernels: kept.map((kernel) => storedKernel(kernel, series, unchecked)),
      changes: storedChanges(changesOf(whole), keptOf(baseline), kept),
      advice: whole === focus ? storedAdvice(whole, kept) : [],
    };
  };

  const renames = chosen
    .filter((series) => adopted.includes(series))
    .flatMap(changesOf)
    // A number in a name means another kernel in another digest.
    .filter(({ renamed }) => renamed === "template" || renamed === "only-left");
  const pairs = [...(spec.data.pairs ?? []), ...renames.slice(0, MOST_KERNELS).map(({ members }) => members)];
  const { continues, continuesAs } = spec.data;
  return {
    margin: thresholds.margin,
    pairs: distinctBy(
      pairs.map(({ baseline, candidate }) => ({ baseline: distinct(baseline), candidate: distinct(candidate) })),
      (pair) => JSON.stringify(pair),
    ),
    ...(continues && { continues }),
    ...(continuesAs && { continuesAs }),
    ...(programsOf(study).length > 0 && { programs: programsOf(study) }),
    series: timed.filter((series) => chosen.includes(series)).map(storedSeries),
    figures: storedFigures(study),
  };
}
