import { figureKey, type Scope } from "../compare/timed-series.js";
import type { Build, StoredFigure } from "../history/measurements.js";
import { statedFor } from "../profile/conditions.js";
import { distinct, rankBy } from "../support/collections.js";
import type { Study } from "./from-folder.js";
import { whyNotAdopted } from "./standing.js";

const MOST_FIGURES = 400;
const MOST_RUNS = 50;

/** Digits beyond these are noise, and would only lengthen the record. */
export const short = (value: number): number => Number(value.toPrecision(7));

export function buildOf({ analysis, spec: { data } }: Study, scope: Scope): Build {
  const { variant, workload } = scope;
  const own = data.variants?.[variant];
  const driver = own?.hardware?.driver ?? data.hardware?.driver;
  return {
    ...{ variant, workload, isBaseline: variant === analysis.comparison?.baseline },
    apart: whyNotAdopted(scope, analysis, data),
    commit: own?.commit ?? data.commit ?? null,
    ...(driver && { driver }),
  };
}

/** The bare names of what a reproducer runs, as `./video` or `python train.py`. One named after a variant is a build of any. */
export function programsOf({ spec: { data } }: Study): string[] {
  const run = (data.reproducer ?? "").match(/(?<![^\s'"])(?:\.\/\S+|\S+\.(?:py|sh|jl|exe))(?![^\s'"])/g) ?? [];
  const names = run.map((path) => path.replace(/^.*\/|['"]/g, ""));
  const isBuild = (name: string): boolean => name.includes("{") || Object.hasOwn(data.variants ?? {}, name);
  return names.some(isBuild) ? [] : distinct(names);
}

/** The study's end-to-end figures, benchmarks and steps. Of a sweep, only the best setting counts. */
export function storedFigures(study: Study): StoredFigure[] {
  const { timed, series, featured, comparison, conditions, sweeps } = study.analysis;
  const { hardware, variants } = study.spec.data;
  const compared = comparison?.candidates.flatMap(({ workloads }) => workloads) ?? [];
  const lost = sweeps
    .filter(({ source }) => source === "figure" && !comparison)
    .flatMap(({ points }) => points.filter(({ standing }) => standing !== "best"));
  const figures = timed.flatMap((one): StoredFigure[] => {
    const { kind, name, unit, better, method, isContext, values, resolution, variant } = one;
    const isOwn = (other: Scope): boolean => other.variant === variant && other.workload === one.workload;
    const captured = series.find(isOwn);
    if (values.length === 0 || (captured && !featured.some(isOwn))) return [];
    if (lost.some((point) => point.variant === variant && (point.workload ?? "") === one.workload)) return [];
    const named = [captured && statedFor(captured, "gpu")[0]?.value, variants?.[variant]?.hardware?.gpu, hardware?.gpu];
    const gpu = one.gpu ?? named.find(Boolean) ?? conditions.gpu;
    const cpu = variants?.[variant]?.hardware?.cpu ?? hardware?.cpu;
    const own = compared.find(isOwn)?.endToEnd.find((change) => figureKey(change) === figureKey(one));
    const ratio = own?.ratio && own.reason !== "not-comparable" ? short(own.ratio) : null;
    return [
      {
        ...buildOf(study, one),
        ...{ kind, name, unit, better, resolution, values: values.slice(0, MOST_RUNS).map(short) },
        ...(gpu && { gpu }),
        ...(cpu && { cpu }),
        ...(method && { method }),
        ...(isContext && { isContext }),
        ...(own && { change: { verdict: own.verdict, ratio } }),
      },
    ];
  });
  return rankBy(figures, ({ apart }) => Number(!apart)).slice(0, MOST_FIGURES);
}
