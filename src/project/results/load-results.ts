import { posix } from "node:path";
import type { Result, Results } from "../../compare/results.js";
import { distinct, distinctBy, groupBy, remember } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import type { PrintedNumber } from "../../support/printed-number.js";
import { suggest } from "../../support/suggest.js";
import { clip, fold } from "../../support/text.js";
import type { Project } from "../config.js";
import type { DataFolder } from "../data-folders.js";
import { decode } from "../files.js";
import { type RunSpec, referencesOf } from "../run-schema.js";
import type { KeyPath, YamlFile } from "../yaml/yaml-file.js";
import { type ResultRow, type ResultsTable, readResults } from "./results-table.js";
import { isUsedBy, unusedRows, unusedRowWarning } from "./unused-rows.js";

type Given = NonNullable<RunSpec["correctness"]>[number] | NonNullable<RunSpec["endToEnd"]>[number];
type Entry = ResultRow & { figure: PrintedNumber | null };

function inlineEntries(spec: YamlFile<RunSpec>, at: KeyPath, values: NonNullable<Given["values"]>): Entry[] {
  const requireKnown = (kind: string, name: string, valid: string[]): void => {
    if (!valid.some((other) => fold(other) === fold(name)))
      throw spec.error([...at, "values"], `there is no ${kind} "${name}".${suggest(name, valid)}`);
  };
  const variants = Object.keys(spec.data.variants ?? {});
  if ("" in values && variants.length > 1)
    throw spec.error([...at, "values"], `give each variant its own, as in: {${variants[0]}: [1003, 1062]}`);
  return Object.entries(values).flatMap(([key, byWorkload]) =>
    Object.entries(byWorkload).flatMap(([inner, figures]) => {
      // One build's figures are keyed by workload alone.
      const isWorkload = inner === "" && variants.length < 2 && !variants.includes(key) && spec.data.workloads;
      const [variant, workload] = isWorkload ? ["", key] : [key, inner];
      if (variant !== "") requireKnown("variant", variant, [...variants, ...referencesOf(spec.data)]);
      if (workload !== "") requireKnown("workload", workload, spec.data.workloads ?? []);
      return figures.map((figure) => ({ variant, workload, figure, line: 0 }));
    }),
  );
}

function resultOf(spec: YamlFile<RunSpec>, at: KeyPath, given: Given, all: Entry[], path: string | undefined): Result {
  const { name } = given;
  const { workloads = [] } = spec.data;
  const entries = all.filter((entry) => isUsedBy(spec.data, entry));
  const seen = distinct(entries.filter(({ figure }) => figure).map(({ workload }) => workload));
  const fail = (reason: string): InputError => spec.error(at, reason);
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
  const impossible = "better" in given ? entries.find(({ figure }) => figure && !(figure.value > 0)) : undefined;
  if (impossible) {
    const reason = `${name} is ${impossible.figure?.text}; a ratio needs figures above zero`;
    throw path ? new InputError(reason, path, impossible.line) : fail(reason);
  }
  const byVariant = groupBy(entries, ({ variant }) => fold(variant));
  const reference = "reference" in given ? given.reference : undefined;
  if (reference !== undefined && !byVariant.has(fold(reference))) {
    throw spec.error(
      [...at, "reference"],
      `"${name}" has no figures for "${reference}". It has: ${clip(builds.join(", "), 200)}`,
    );
  }
  const of: Result["of"] = (variant, workload) =>
    (isOneBuild ? entries : (byVariant.get(fold(variant)) ?? []))
      .filter((entry) => workload === "" || entry.workload === "" || fold(entry.workload) === fold(workload))
      .map(({ figure }) => figure);
  return { name, of };
}

/** End-to-end figures and scores, inline or from a CSV, with a warning for each name in a CSV that nothing uses. */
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

  function load(given: Given, at: KeyPath): { result: Result; unusedLines: number[] } {
    if (given.values)
      return { result: resultOf(spec, at, given, inlineEntries(spec, at, given.values), undefined), unusedLines: [] };
    const file = given.file ?? results;
    if (!file)
      throw spec.error(at, `"${given.name}" has no figures. Give values:, or name a CSV with results: end-to-end.csv`);
    const path = posix.join(folder.path, file);
    const { rows, column, unused } = remember(tables, path, () => {
      const table = readResults(path, decode(project.files.bytes(path), false), decimal, headings);
      return { ...table, unused: unusedRows(project, path, spec.data, table.rows) };
    });
    const entries = column(given.name).map((figure, row) => ({ ...(rows[row] as ResultRow), figure }));
    const scored = new Set(entries.filter(({ figure }) => figure).map(({ line }) => line));
    const unusedLines = unused.map(({ line }) => line).filter((line) => scored.has(line));
    return { result: resultOf(spec, at, given, entries, path), unusedLines };
  }

  return {
    results: {
      endToEnd: endToEnd.map((given, at) => ({
        ...load(given, ["endToEnd", at]).result,
        unit: given.unit ?? null,
        better: given.better,
      })),
      scores: correctness.map((given, at) => {
        const { result, unusedLines } = load(given, ["correctness", at]);
        const { absolute = null, relative = null, reference = null } = given;
        return { ...result, unusedLines, absolute, relative, reference };
      }),
    },
    unused: [...tables].flatMap(([path, { unused }]) =>
      distinctBy(unused, ({ variant, workload }) => `${variant}\n${workload}`).map((row) =>
        unusedRowWarning(path, spec.data, row),
      ),
    ),
  };
}
