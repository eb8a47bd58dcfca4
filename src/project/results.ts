import { posix } from "node:path";
import { distance } from "fastest-levenshtein";
import type { EndToEnd, ResultSeries, Score } from "../compare/results.js";
import { distinct, groupBy } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import { fold } from "../support/text.js";
import { decode, type ProjectFiles } from "./files.js";
import { type ResultRow, readResults } from "./results-table.js";
import type { RunSpec } from "./run-schema.js";
import type { KeyPath, YamlFile } from "./yaml-file.js";

type Given = NonNullable<RunSpec["correctness"]>[number] | NonNullable<RunSpec["endToEnd"]>[number];

function inlineRows(spec: YamlFile<RunSpec>, at: KeyPath, values: NonNullable<Given["values"]>): ResultRow[] {
  const requireKnown = (kind: string, name: string, valid: string[]): void => {
    if (!valid.some((other) => fold(other) === fold(name)))
      throw spec.error([...at, "values"], `there is no ${kind} "${name}".${suggest(name, valid)}`);
  };
  return Object.entries(values).flatMap(([variant, byWorkload]) =>
    Object.entries(byWorkload).flatMap(([workload, figures]) => {
      requireKnown("variant", variant, Object.keys(spec.data.variants ?? {}));
      if (workload !== "") requireKnown("workload", workload, spec.data.workloads ?? []);
      return figures.map((value) => ({ variant, workload, value, line: 0 }));
    }),
  );
}

function seriesOf(
  files: ProjectFiles,
  folder: string,
  spec: YamlFile<RunSpec>,
  at: KeyPath,
  given: Given,
): ResultSeries {
  const { name, values } = given;
  const { variants = {}, workloads = [], results, decimal } = spec.data;
  const file = given.file ?? results;
  const path = file && posix.join(folder, file);
  if (!values && !path)
    throw spec.error(at, `"${name}" has no figures. Give values:, or name a CSV with results: end-to-end.csv`);
  const all =
    values || !path
      ? inlineRows(spec, at, values ?? {})
      : readResults(path, decode(files.bytes(path), false), name, decimal);
  // One results file can serve several digests, so other variants' rows are passed over.
  const rows = all.filter((row) => Object.keys(variants).some((variant) => fold(variant) === fold(row.variant)));
  for (const [name, [row, second]] of groupBy(all, ({ variant }) => fold(variant))) {
    const meant = Object.keys(variants).find((variant) => distance(fold(variant), name.normalize("NFKC")) <= 2);
    // Another variant has runs of its own; a lone row that nearly matches is a slip.
    if (meant && !second && !rows.includes(row))
      throw new InputError(`there is no variant "${row.variant}". Did you mean "${meant}"?`, path, row.line);
  }
  const seen = distinct(rows.map(({ workload }) => workload));
  if (rows.length === 0)
    throw spec.error(
      at,
      `"${name}" has no figures for these variants. It has: ${distinct(all.map((row) => row.variant)).join(", ") || "no rows"}`,
    );
  if (workloads.length === 0 && seen.length > 1)
    throw spec.error(
      at,
      `"${name}" has figures for ${seen.join(", ")}. Say which this digest is about, as in: workloads: ${seen[0]}`,
    );
  if (workloads.length > 1 && seen.includes(""))
    throw spec.error(at, `each figure of "${name}" needs its workload, since the digest has several`);
  const impossible = "better" in given ? rows.find(({ value }) => !(value > 0)) : undefined;
  if (impossible) {
    const reason = `${name} is ${impossible.value}; a ratio needs figures above zero`;
    throw values ? spec.error(at, reason) : new InputError(reason, path, impossible.line);
  }
  const belongs = (row: ResultRow, variant: string, workload: string): boolean =>
    fold(row.variant) === fold(variant) &&
    (workload === "" || row.workload === "" || fold(row.workload) === fold(workload));
  return {
    name,
    values: (variant, workload) => rows.filter((row) => belongs(row, variant, workload)).map(({ value }) => value),
  };
}

/** End-to-end figures and scores, inline or from a CSV. */
export function loadResults(
  files: ProjectFiles,
  folder: string,
  spec: YamlFile<RunSpec>,
): { endToEnd: EndToEnd[]; scores: Score[] } {
  const { endToEnd = [], correctness = [], variants = {} } = spec.data;
  if (Object.keys(variants).length < 2 && endToEnd.length + correctness.length > 0) {
    throw spec.error(
      [endToEnd.length > 0 ? "endToEnd" : "correctness"],
      "these figures compare variants, so name two or more, as in: variants: [baseline, tiled]",
    );
  }
  return {
    endToEnd: endToEnd.map((given, at) => ({
      ...seriesOf(files, folder, spec, ["endToEnd", at], given),
      unit: given.unit ?? null,
      better: given.better,
    })),
    scores: correctness.map((given, at) => ({
      ...seriesOf(files, folder, spec, ["correctness", at], given),
      absolute: given.absolute ?? null,
      relative: given.relative ?? null,
    })),
  };
}
