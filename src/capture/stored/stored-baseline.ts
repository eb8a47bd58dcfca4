import { posix } from "node:path";
import type { Series } from "../../model/series.js";
import type { VariantSpec } from "../../project/run-schema.js";
import type { Study } from "../../study/from-folder.js";
import { distinct } from "../../support/collections.js";
import { escapeRegExp } from "../../support/text.js";
import type { StoredBaseline } from "../folder/new-store.js";
import { resultColumns } from "../folder/results-csv.js";
import type { StoredFigures } from "./stored-figures.js";

interface StoredRuns {
  study: Study;
  /** The stored series, all of one variant. */
  stored: Series[];
  /** What the new digest calls that variant. */
  baseline: string;
  figures: StoredFigures;
  margin: number;
}

/** The stored variant, as a folder beside its own names it. Its files are named one by one, so later runs change nothing. */
function variantSpec({ study: { spec, folder }, stored }: StoredRuns): VariantSpec {
  const { commit, dirty, pr, hardware, profiler } = { ...spec.data, ...spec.data.variants?.[stored[0]?.variant ?? ""] };
  const patterns = (filesOf: (series: Series) => { file: string }[]): string[] =>
    distinct(
      stored.flatMap((series) =>
        filesOf(series).map(({ file }) => {
          const workload = new RegExp(`${escapeRegExp(series.workload)}(?!.*${escapeRegExp(series.workload)})`);
          const path = posix.join("..", posix.basename(folder.path), file);
          return stored.length > 1 ? path.replace(workload, "{workload}") : path;
        }),
      ),
    );
  return {
    ...{ description: `The stored runs of Research-${folder.number}`, commit, dirty, pr, hardware, profiler },
    captures: patterns((series) => series.runs),
    counters: patterns(({ counters, sourcePages }) => [...counters, ...sourcePages]),
  };
}

/** What a digest that is saved by `--against` takes from the stored one. */
export function storedBaseline(runs: StoredRuns): StoredBaseline {
  const { study, stored, baseline, figures, margin } = runs;
  return {
    resultRows(journal) {
      const { endToEnd, scores } = figures.judgedBy(journal);
      return stored.flatMap(({ variant, workload }) => {
        const columns = resultColumns(figures.printed).map(
          (name) => [...endToEnd, ...scores].find((result) => result.name === name)?.of(variant, workload) ?? [],
        );
        return Array.from({ length: Math.max(...columns.map(({ length }) => length)) }, (_, at) =>
          [baseline, workload, at + 1, ...columns.map((column) => column[at]?.text ?? "")].join(),
        );
      });
    },
    describe({ commit, dirty, variants, ...own }, journal) {
      const { endToEnd, scores } = figures.judgedBy(journal);
      return {
        ...own,
        workstream: study.spec.data.workstream,
        related: [study.folder.id],
        variants: {
          [baseline]: variantSpec(runs),
          ...Object.fromEntries(Object.keys(variants ?? {}).map((name) => [name, { commit, dirty }])),
        },
        baseline,
        margin,
        endToEnd:
          own.results && endToEnd.length > 0
            ? endToEnd.map(({ name, unit, better }) => ({ name, unit: unit ?? undefined, better }))
            : undefined,
        correctness:
          own.correctness &&
          scores.map(({ name, absolute, relative }) => ({
            name,
            absolute: absolute ?? undefined,
            relative: relative ?? undefined,
          })),
      };
    },
  };
}
