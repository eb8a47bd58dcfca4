// The figures that people typed, each with whose it is.
import type { Summary } from "../../compare/interval.js";
import { present } from "../../support/collections.js";
import { suggest } from "../../support/suggest.js";
import { fold } from "../../support/text.js";
import { type RunSpec, referencesOf } from "../run-schema.js";
import type { KeyPath, YamlFile } from "../yaml/yaml-file.js";
import type { TypedFigure } from "./figure-units.js";
import { CENTRES, type Statistic, statisticNamed } from "./statistics.js";

/** One run, or one statistic of some runs. Its names are empty where they are left out. */
export interface Entry {
  variant: string;
  workload: string;
  /** In its results file. */
  line: number;
  /** Null for a run that gave none. */
  figure: TypedFigure | null;
  statistic?: Statistic | undefined;
}

type Typed = TypedFigure & Pick<Entry, "statistic">;
type Nested = (Typed | Typed[])[] | { [name: string]: Nested };

/** Each list of figures, with the keys that lead to it. */
function listsIn(values: Nested, path: string[] = []): { path: string[]; figures: Typed[] }[] {
  if (Array.isArray(values)) return [{ path, figures: values.flat() }];
  return Object.entries(values).flatMap(([key, inner]) => listsIn(inner, key === "" ? path : [...path, key]));
}

export function inlineEntries(spec: YamlFile<RunSpec>, at: KeyPath, values: Nested): Entry[] {
  const requireKnown = (kind: string, name: string, valid: string[]): void => {
    if (!valid.some((other) => fold(other) === fold(name)))
      throw spec.error([...at, "values"], `there is no ${kind} "${name}".${suggest(name, valid)}`);
  };
  const variants = Object.keys(spec.data.variants ?? {});
  const [builds, workloads] = [[...variants, ...referencesOf(spec.data)], spec.data.workloads ?? []];
  return listsIn(values).flatMap(({ path, figures }) => {
    const last = path.at(-1) ?? "";
    const statistic = [...builds, ...workloads].map(fold).includes(fold(last)) ? undefined : statisticNamed(last);
    const [key = "", inner = "", extra] = statistic ? path.slice(0, -1) : path;
    if (extra) throw spec.error([...at, "values"], `"${extra}" is none of median, mean, min, max, range and runs.`);
    if (key === "" && variants.length > 1)
      throw spec.error([...at, "values"], `give each variant its own, as in: {${variants[0]}: [1003, 1062]}`);
    // One build's figures are keyed by workload alone.
    const isWorkload = inner === "" && variants.length < 2 && !variants.includes(key) && spec.data.workloads;
    const [variant, workload] = isWorkload ? ["", key] : [key, inner];
    if (variant !== "") requireKnown("variant", variant, builds);
    if (workload !== "") requireKnown("workload", workload, workloads);
    return figures.map((figure) => ({ variant, workload, figure, statistic: statistic ?? figure.statistic, line: 0 }));
  });
}

/**
 * The runs of one variant on one workload. A median or a mean beside them is no further run. One that is all there is
 * keeps its count and range, and several are a run each.
 */
export function runsAmong(entries: Entry[]): { runs: Entry["figure"][]; summary?: Summary } {
  const given = (wanted?: Statistic): Entry["figure"][] =>
    entries.filter(({ statistic }) => statistic === wanted).map(({ figure }) => figure);
  const statistic = CENTRES.find((centre) => given(centre).some(Boolean));
  if (given().some(Boolean) || !statistic) return { runs: given() };
  const runs = present(given(statistic));
  if (runs.length > 1) return { runs };
  const values = (wanted: Statistic): number[] => present(given(wanted)).map(({ value }) => value);
  const [[count = null], [low = null, high = null]] = [values("count"), values("range").sort((a, b) => a - b)];
  return { runs, summary: { statistic, count, min: values("min")[0] ?? low, max: values("max")[0] ?? high } };
}
