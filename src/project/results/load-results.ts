import { posix } from "node:path";
import type { EndToEnd, Results } from "../../compare/results.js";
import { distinctBy, remember } from "../../support/collections.js";
import type { InputError } from "../../support/errors.js";
import { fold } from "../../support/text.js";
import type { Project } from "../config.js";
import type { DataFolder } from "../data-folders.js";
import { decode } from "../files.js";
import { type RunSpec, referencesOf } from "../run-schema.js";
import type { KeyPath, YamlFile } from "../yaml/yaml-file.js";
import { checkedResult, type Declared, type Loaded } from "./checked-result.js";
import { inlineEntries } from "./entries.js";
import { unitOf } from "./figure-units.js";
import { type ResultRow, type ResultsTable, readResults } from "./results-table.js";
import { unusedRows, unusedRowWarning } from "./unused-rows.js";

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
  const figureNames = [...endToEnd, ...correctness].map(({ name }) => name);
  // One build's rows need no variant, so a figure's name marks the header.
  const headings = ["variant", ...(Object.keys(variants).length < 2 ? figureNames : [])];
  const [reference] = referencesOf(spec.data);
  const unchecked = [spec.data.baseline ?? "baseline", ...referencesOf(spec.data)].map(fold);
  const names = Object.keys(variants);
  if (reference && (names.length < 2 || names.every((variant) => unchecked.includes(fold(variant))))) {
    throw spec.error(
      ["correctness"],
      `no candidate is left to check. To check one build against it, list both under variants and write: baseline: ${reference}`,
    );
  }
  const isOfOneFigure = (file: string): boolean =>
    endToEnd.filter((given) => !given.values && (given.file ?? results) === file).length === 1;
  const tables = new Map<string, ResultsTable & { unused: ResultRow[] }>();

  function load(given: Declared, at: KeyPath): { result: Loaded; unusedLines: number[] } {
    if (given.values)
      return {
        result: checkedResult(spec, at, given, inlineEntries(spec, at, given.values), undefined),
        unusedLines: [],
      };
    const file = given.file ?? results;
    if (!file)
      throw spec.error(at, `"${given.name}" has no figures. Give values:, or name a CSV with results: end-to-end.csv`);
    const path = posix.join(folder.path, file);
    const { entriesOf, unused } = remember(tables, path, () => {
      const table = readResults(path, decode(project.files.bytes(path), false), {
        decimal,
        headings,
        variants: names,
        figures: figureNames,
        isOfOneFigure: isOfOneFigure(file),
      });
      return { ...table, unused: unusedRows(project, path, spec.data, table.rows) };
    });
    const entries = entriesOf(given.name, "better" in given);
    const scored = new Set(entries.filter(({ figure }) => figure).map(({ line }) => line));
    const unusedLines = unused.map(({ line }) => line).filter((line) => scored.has(line));
    return { result: checkedResult(spec, at, given, entries, path), unusedLines };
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
