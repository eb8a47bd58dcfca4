import { posix } from "node:path";
import type { EndToEnd, Results } from "../../compare/results.js";
import { distinct, distinctBy, groupBy, remember } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import { clip, fold } from "../../support/text.js";
import type { Project } from "../config.js";
import type { DataFolder } from "../data-folders.js";
import { decode } from "../files.js";
import { type RunSpec, referencesOf } from "../run-schema.js";
import type { KeyPath, YamlFile } from "../yaml/yaml-file.js";
import { converted, type TypedFigure, unitOf } from "./figure-units.js";
import { type ResultRow, type ResultsTable, readResults } from "./results-table.js";
import { runsAmong, statisticNamed } from "./statistics.js";
import { isUsedBy, unusedRows, unusedRowWarning } from "./unused-rows.js";

type Given = NonNullable<RunSpec["correctness"]>[number] | NonNullable<RunSpec["endToEnd"]>[number];
type Entry = ResultRow & { figure: TypedFigure | null };
type Loaded = Required<Pick<EndToEnd, "name" | "unit" | "of" | "summaryOf">>;
type Nested = TypedFigure[] | { [name: string]: Nested };

/** Each list of figures, with the keys that lead to it. */
function listsIn(values: Nested, path: string[] = []): { path: string[]; figures: TypedFigure[] }[] {
  if (Array.isArray(values)) return [{ path, figures: values }];
  return Object.entries(values).flatMap(([key, inner]) => listsIn(inner, key === "" ? path : [...path, key]));
}

function inlineEntries(spec: YamlFile<RunSpec>, at: KeyPath, values: NonNullable<Given["values"]>): Entry[] {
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
    if (extra) throw spec.error([...at, "values"], `"${extra}" is none of median, mean, min, max and runs.`);
    if (key === "" && variants.length > 1)
      throw spec.error([...at, "values"], `give each variant its own, as in: {${variants[0]}: [1003, 1062]}`);
    // One build's figures are keyed by workload alone.
    const isWorkload = inner === "" && variants.length < 2 && !variants.includes(key) && spec.data.workloads;
    const [variant, workload] = isWorkload ? ["", key] : [key, inner];
    if (variant !== "") requireKnown("variant", variant, builds);
    if (workload !== "") requireKnown("workload", workload, workloads);
    return figures.map((figure) => ({ variant, workload, figure, statistic, line: 0 }));
  });
}

/** The figure's unit, which is that of run.yaml or else the first that is typed, and the entries in it. */
function inOneUnit(
  given: Given,
  entries: Entry[],
  fail: (reason: string, entry: Entry) => InputError,
): [string | null, Entry[]] {
  if (!("better" in given)) return [null, entries];
  const isOwnName = (text: string): boolean => fold(text) === fold(given.name);
  const unit = given.unit ?? entries.map(({ figure }) => figure?.unit).find((one) => one && !isOwnName(one)) ?? null;
  const inUnit = (entry: Entry): Entry => {
    const { figure, statistic } = entry;
    if (!figure?.unit || !unit || statistic === "count" || figure.unit === unit || isOwnName(figure.unit)) return entry;
    const number = converted(figure, unit);
    // A unit that is not known, such as images/s, is a label, and img/s may be the same.
    if (!number && unitOf(unit)) throw fail(`${given.name} is in ${figure.unit} here, and in ${unit} elsewhere`, entry);
    return { ...entry, figure: number ?? figure };
  };
  return [unit, entries.map(inUnit)];
}

function resultOf(spec: YamlFile<RunSpec>, at: KeyPath, given: Given, all: Entry[], path: string | undefined): Loaded {
  const { name } = given;
  const { workloads = [] } = spec.data;
  const fail = (reason: string, entry?: Entry): InputError =>
    path && entry ? new InputError(reason, path, entry.line) : spec.error(at, reason);
  const [unit, entries] = inOneUnit(
    given,
    all.filter((entry) => isUsedBy(spec.data, entry)),
    fail,
  );
  const seen = distinct(entries.filter(({ figure }) => figure).map(({ workload }) => workload));
  if (all.length === 0) throw fail(`"${name}" has no figures. Add a row for each run.`);
  if (entries.length === 0)
    throw fail(
      `"${name}" has no figures for these variants. It has: ${distinct(all.map((row) => row.variant)).join(", ")}`,
    );
  const builds = distinct(all.map(({ variant }) => variant));
  const isOneBuild = Object.keys(spec.data.variants ?? {}).length < 2;
  if (!spec.data.variants && builds.length > 1)
    throw fail(
      `"${name}" has figures of several builds. Name them, as in: variants: [${clip(builds.join(", "), 200)}]`,
    );
  if (workloads.length === 0 && seen.length > 1)
    throw fail(
      `"${name}" has figures for ${seen.join(", ")}. Say which this digest is about, as in: workloads: ${seen[0]}`,
    );
  if (workloads.length > 1 && seen.includes(""))
    throw fail(`each figure of "${name}" needs its workload, since the digest has several`);
  const impossible =
    "better" in given
      ? entries.find(({ figure, statistic }) => statistic !== "other" && figure && !(figure.value > 0))
      : undefined;
  if (impossible)
    throw fail(
      `${name} is ${impossible.figure?.text}; a ratio needs figures above zero. Leave out a run that failed, and list a count of faults under correctness.`,
      impossible,
    );
  const byVariant = groupBy(entries, ({ variant }) => fold(variant));
  const reference = "reference" in given ? given.reference : undefined;
  if (reference !== undefined && !byVariant.has(fold(reference))) {
    throw spec.error(
      [...at, "reference"],
      `"${name}" has no figures for "${reference}". It has: ${clip(builds.join(", "), 200)}`,
    );
  }
  const runsOf = (variant: string, workload: string): ReturnType<typeof runsAmong> =>
    runsAmong(
      (isOneBuild ? entries : (byVariant.get(fold(variant)) ?? [])).filter(
        (entry) => workload === "" || entry.workload === "" || fold(entry.workload) === fold(workload),
      ),
    );
  return { name, unit, of: (...scope) => runsOf(...scope).runs, summaryOf: (...scope) => runsOf(...scope).summary };
}

/** A time that is better when higher, or a rate that is better when lower, reverses every verdict. */
function reversalWarning(spec: YamlFile<RunSpec>, { name, unit, better }: EndToEnd, at: number): InputError[] {
  const isTime = unitOf(unit ?? "")?.kind === "time" && !/\bper\b/i.test(name);
  const isRate = /^(?:fps|throughput|bandwidth)$/i.test(name) || unitOf(unit ?? "")?.kind === "byteRate";
  if (better === "higher" ? !isTime : !isRate) return [];
  const reason = `${name} looks like a ${isTime ? "time" : "rate"}, yet ${better} is said to be better. If that is a slip, every verdict on it is reversed.`;
  return [spec.error(["endToEnd", at, "better"], reason)];
}

/** End-to-end figures and scores, inline or from a CSV, with warnings, as for each name in a CSV that nothing uses. */
export function loadResults(
  project: Project,
  folder: DataFolder,
  spec: YamlFile<RunSpec>,
): { results: Results; unused: InputError[] } {
  const { endToEnd = [], correctness = [], variants = {}, results, decimal } = spec.data;
  // One build's rows need no variant, so a figure's name marks the header.
  const headings = [
    "variant",
    ...(Object.keys(variants).length < 2 ? [...endToEnd, ...correctness].map(({ name }) => name) : []),
  ];
  const [reference] = referencesOf(spec.data);
  const unchecked = [spec.data.baseline ?? "baseline", ...referencesOf(spec.data)].map(fold);
  const names = Object.keys(variants);
  if (reference && (names.length < 2 || names.every((variant) => unchecked.includes(fold(variant))))) {
    throw spec.error(
      ["correctness"],
      `no candidate is left to check. To check one build against it, list both under variants and write: baseline: ${reference}`,
    );
  }
  const tables = new Map<string, ResultsTable & { unused: ResultRow[] }>();

  function load(given: Given, at: KeyPath): { result: Loaded; unusedLines: number[] } {
    if (given.values)
      return { result: resultOf(spec, at, given, inlineEntries(spec, at, given.values), undefined), unusedLines: [] };
    const file = given.file ?? results;
    if (!file)
      throw spec.error(at, `"${given.name}" has no figures. Give values:, or name a CSV with results: end-to-end.csv`);
    const path = posix.join(folder.path, file);
    const { rows, column, unused } = remember(tables, path, () => {
      const table = readResults(path, decode(project.files.bytes(path), false), decimal, headings, names);
      return { ...table, unused: unusedRows(project, path, spec.data, table.rows) };
    });
    const entries = column(given.name, "better" in given).map((figure, row) => ({
      ...(rows[row] as ResultRow),
      figure,
    }));
    const scored = new Set(entries.filter(({ figure }) => figure).map(({ line }) => line));
    const unusedLines = unused.map(({ line }) => line).filter((line) => scored.has(line));
    return { result: resultOf(spec, at, given, entries, path), unusedLines };
  }

  const figures = endToEnd.map((given, at) => ({ ...load(given, ["endToEnd", at]).result, better: given.better }));
  return {
    results: {
      endToEnd: figures,
      scores: correctness.map((given, at) => {
        const { result, unusedLines } = load(given, ["correctness", at]);
        const { absolute = null, relative = null, reference = null } = given;
        return { ...result, unusedLines, absolute, relative, reference };
      }),
    },
    unused: [...tables]
      .flatMap(([path, { unused }]) =>
        distinctBy(unused, ({ variant, workload }) => `${variant}\n${workload}`).map((row) =>
          unusedRowWarning(path, spec.data, row),
        ),
      )
      .concat(figures.flatMap((figure, at) => reversalWarning(spec, figure, at))),
  };
}
