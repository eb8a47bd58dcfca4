import type { Change } from "../compare/judge.js";
import type { KernelChange } from "../compare/kernel-change.js";
import { type Point, pointRates } from "../compare/sweep/points.js";
import type { Sweep } from "../compare/sweep/sweep.js";
import type { WorkloadComparison } from "../compare/workload.js";
import type { DiagnosedKernel } from "../diagnose/diagnosed-kernel.js";
import type { ProfiledSeries } from "../diagnose/profile.js";
import { rateFigures } from "../diagnose/rates.js";
import { METRIC_IDS, METRICS } from "../gpu/metrics.js";
import type { Figure } from "../model/figure.js";
import { settingName, settingText } from "../model/setting.js";
import { highest } from "../support/collections.js";
import { fold, slugify } from "../support/text.js";
import type { Analysis } from "./analysis.js";
import { citedAs, speedFigures, targetFigures } from "./speeds-figures.js";
import { stepFigures } from "./step-figures.js";

type Entries = [string, Figure][];

const figure = (value: Figure["value"] | undefined, kind: Figure["kind"], unit = ""): Figure => ({
  value: value ?? null,
  kind,
  unit,
});

function under(parts: string[], figures: Record<string, Figure>): Entries {
  const prefix = parts.map((part) => part && `${part}.`).join("");
  return Object.entries(figures).map(([name, value]) => [prefix + name, value]);
}

function kernelFigures(scope: string[], kernel: DiagnosedKernel): Entries {
  const { residency, metrics, causes } = kernel;
  const gain = causes[0]?.gain ?? null;
  const line = causes[0]?.lines[0];
  const parts = [...scope, kernel.id];
  const prefix = `${parts.filter(Boolean).join(".")}.`;
  const known = METRIC_IDS.filter((id) => metrics[id] !== undefined).map((id) => [
    id,
    figure(metrics[id], METRICS[id].kind),
  ]);
  return under(parts, {
    ...Object.fromEntries(
      kernel.measures.map(({ name, value, kind, unit, spellings }) => [
        name,
        { value, kind, unit, aliases: { prefix, spellings } },
      ]),
    ),
    ...Object.fromEntries(known),
    ...rateFigures(kernel.rates),
    name: figure(kernel.label, "code"),
    time: figure(kernel.totalNs, "time"),
    duration: figure(kernel.meanNs, "time"),
    shortest: figure(kernel.minNs, "time"),
    longest: figure(kernel.maxNs, "time"),
    share: figure(kernel.share, "percent"),
    launches: figure(kernel.launches, "count"),
    grid: figure(kernel.grid, "shape"),
    block: figure(kernel.block, "shape"),
    blocks: figure(residency.blocks, "count"),
    threads: figure(residency.threads, "count"),
    blocksPerSm: figure(residency.blocksPerSm, "count"),
    waves: figure(residency.waves, "waves"),
    theoreticalOccupancy: figure(residency.occupancy, "percent"),
    class: figure(kernel.class, "text"),
    cause: figure(causes[0]?.id, "text"),
    line: figure(line && `${line.file}:${line.line}`, "code"),
    lineText: figure(line?.text, "code"),
    lineShare: figure(line?.share, "estimate"),
    gain: figure(gain === null ? null : 100 * gain, "estimate"),
  });
}

function seriesFigures(
  { variant, workload, profile }: ProfiledSeries,
  featured: ProfiledSeries[],
  near: string | undefined,
): Entries {
  const scope = [variant, workload];
  const { recommendations } =
    featured.find((set) => set.variant === variant && set.workload === workload)?.profile ?? profile;
  return [
    ...under([...scope, "total"], {
      time: figure(profile.totalNs, "time"),
      launches: figure(profile.runs > 0 ? profile.launches : null, "count"),
      kernels: figure(profile.runs > 0 ? profile.kernels.length : null, "count"),
      runs: figure(profile.runs, "count"),
    }),
    ...profile.classes.flatMap((entry) =>
      under([...scope, "class", entry.class], {
        share: figure(entry.share, "percent"),
        kernels: figure(entry.kernels, "count"),
      }),
    ),
    ...profile.ranges.flatMap(({ name, share, totalNs, launches }) =>
      under([...scope, "range", name === null ? "none" : slugify(name, "_")], {
        share: figure(share, "percent"),
        time: figure(totalNs, "time"),
        launches: figure(launches, "count"),
      }),
    ),
    ...recommendations.flatMap(({ share, gain, saving }, at) =>
      under([...scope, "recommendation", `${at + 1}`], {
        share: figure(share, "percent"),
        gain: figure(gain, "estimate"),
        saving: figure(saving, "estimate"),
      }),
    ),
    ...profile.kernels
      .filter(({ id }) => near === undefined || fold(near).includes(fold(id)))
      .flatMap((kernel) => kernelFigures(scope, kernel)),
  ];
}

function changeFigures(
  { ratio, interval, verdict, baseline, candidate }: Change | KernelChange,
  kind: Figure["kind"],
  unit = "",
): Record<string, Figure> {
  return {
    ratio: figure(ratio, "factor"),
    speedup: figure(ratio && (kind === "time" ? 1 / ratio : null), "factor"),
    change: figure(ratio, "change"),
    interval: figure(interval, "interval"),
    verdict: figure(verdict, "text"),
    before: figure(baseline?.mean, kind, unit),
    after: figure(candidate?.mean, kind, unit),
  };
}

function kernelChangeFigures(kernel: KernelChange): Record<string, Figure> {
  const { predictedGain, measuredGain } = kernel;
  return {
    ...changeFigures(kernel, "time"),
    predictedGain: figure(predictedGain === null ? null : 100 * predictedGain, "estimate"),
    measuredGain: figure(measuredGain === null ? null : 100 * measuredGain, "percent"),
  };
}

/** A renamed kernel goes by its old and its new name too. */
function idsOf({ id, renamed, members }: KernelChange): string[] {
  return [id, ...(renamed ? [...members.baseline, ...members.candidate].map((label) => slugify(label, "_")) : [])];
}

function comparisonFigures({
  variant,
  workload,
  total,
  kernels,
  endToEnd,
  correctness,
  verdict,
}: WorkloadComparison): Entries {
  const scope = [variant, workload];
  return [
    ...under(scope, { verdict: figure(verdict, "text") }),
    ...under([...scope, "total"], changeFigures(total, "time")),
    ...kernels.flatMap((kernel) => idsOf(kernel).flatMap((id) => under([...scope, id], kernelChangeFigures(kernel)))),
    ...endToEnd.flatMap((change) =>
      under([...scope, citedAs(change)], changeFigures(change, "ratio", change.unit ?? change.name)),
    ),
    ...correctness.flatMap(({ name, baseline, candidate, difference, outcome }) =>
      under([...scope, name], {
        before: figure(baseline, "exact"),
        after: figure(candidate, "exact"),
        difference: figure(difference, "exact"),
        verdict: figure(outcome, "text"),
      }),
    ),
  ];
}

function pointFigures(point: Point): Record<string, Figure> {
  return {
    ...Object.fromEntries(Object.entries(point.parameters).map(([name, value]) => [name, figure(value, "text")])),
    ...Object.fromEntries(point.endToEnd.map(({ name, mean }) => [name, mean])),
    time: figure(point.timeNs, "time"),
    ...pointRates(point),
    ratio: figure(point.ratio, "factor"),
    change: figure(point.ratio, "change"),
    standing: figure(point.standing, "text"),
    registers: figure(point.registers, "count"),
    occupancy: figure(point.occupancy, "percent"),
    class: figure(point.class, "text"),
    cause: figure(point.cause, "text"),
  };
}

/** With several sweeps on one workload, each is cited with its kernel: `sweep.matmul.best`. */
function sweepFigures({ kernel, variant, workload, best, points }: Sweep, all: Sweep[]): Entries {
  const isAlone = all.filter((other) => other.variant === variant && other.workload === workload).length === 1;
  const scope = [
    variant ?? "",
    (workload ?? "").replaceAll("=", "").replaceAll(" ", "-"),
    "sweep",
    isAlone ? "" : slugify(kernel, "_"),
  ];
  return [
    ...under(scope, {
      kernel: figure(kernel, "code"),
      best: figure(best && settingText(best), "code"),
      settings: figure(points.length, "count"),
      tied: figure(points.filter(({ standing }) => standing === "tied").length, "count"),
    }),
    ...points.flatMap((point) =>
      [settingName(point.parameters), ...(point.standing === "best" ? ["best"] : [])].flatMap((name) =>
        under([...scope, name], pointFigures(point)),
      ),
    ),
  ];
}

/** Every figure of a digest, by the name that notes cite it with. `near` leaves out the kernels that it does not name. */
export function figuresOf(
  { series, featured, conditions, comparison, sweeps, speeds, targets }: Analysis,
  near?: string,
): Map<string, Figure> {
  const sms = highest(...series.map(({ profile }) => profile.kernels[0]?.residency.sms));
  const entries = [
    ...under(["gpu"], {
      name: figure(conditions.gpu, "text"),
      cc: figure(conditions.cc, "text"),
      sms: figure(sms, "count"),
    }),
    ...series.flatMap((set) => seriesFigures(set, featured, near)),
    ...series.flatMap((set) => under([set.variant, set.workload, "step"], stepFigures(set))),
    ...speeds.flatMap(speedFigures),
    ...targetFigures(targets),
    ...sweeps.flatMap((sweep) => sweepFigures(sweep, sweeps)),
    ...(comparison?.candidates ?? []).flatMap(({ variant, verdict, workloads }) => [
      ...workloads.flatMap(comparisonFigures),
      ...under([variant], { verdict: figure(verdict, "text") }),
    ]),
  ];
  return new Map(entries);
}

/** By exact name; else without regard to case and separators, or by a metric's label, if only one figure fits. */
export function findFigure(analysis: Analysis, name: string): Figure | undefined {
  const figures = figuresOf(analysis, name);
  const exact = figures.get(name);
  if (exact) return exact;
  const typed = fold(name);
  const entries = [...figures];
  const byName = entries.filter(([key]) => fold(key) === typed);
  const byLabel = entries.filter(
    ([, { aliases }]) =>
      aliases &&
      typed.startsWith(fold(aliases.prefix)) &&
      aliases.spellings.has(typed.slice(fold(aliases.prefix).length)),
  );
  const [only, second] = (byName.length > 0 ? byName : byLabel).map(([, found]) => found);
  return second ? undefined : only;
}
