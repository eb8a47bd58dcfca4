import { functionName } from "../identity/parse-name.js";
import { capturesOf } from "../model/series.js";
import type { Library } from "../records/library.js";
import type { DocRecord } from "../records/records.js";
import { ordinalOf } from "../records/references.js";
import type { Analysis } from "../study/analysis.js";
import { distinct, distinctBy, rankBy } from "../support/collections.js";

export interface Relation {
  record: DocRecord;
  reason: "cites" | "kernel" | "workstream";
  kernel: string | null;
}

const MOST_FOUND = 6;
// A kernel called `offset` shares its name with every other offset in a large tree.
const MOST_USES_OF_A_WORD = 3;

/** Records that nobody listed, the surest first, and how many more there are. */
export function findRelated(
  self: DocRecord,
  analysis: Analysis,
  known: DocRecord[],
  library: Library,
): { found: Relation[]; more: number } {
  const names = distinct(
    analysis.series.flatMap(capturesOf).flatMap((run) => run.kernels.map(({ name }) => functionName(name))),
  ).filter((name) => !/^(?:kernel\d*|main)$/i.test(name));
  const byKernel = names.flatMap((kernel) => {
    const records = library.naming(kernel).filter((record) => record !== self);
    const isWord = /^[A-Za-z][a-z]*$/.test(kernel);
    return isWord && records.length > MOST_USES_OF_A_WORD
      ? []
      : records.map((record): Relation => ({ record, reason: "kernel", kernel }));
  });
  const newestFirst = (records: DocRecord[], reason: Relation["reason"]): Relation[] =>
    rankBy(records, ordinalOf).map((record) => ({ record, reason, kernel: null }));
  const all = [
    ...newestFirst(library.citing(self), "cites"),
    ...byKernel,
    ...newestFirst(library.inWorkstream(self.workstream), "workstream"),
  ];
  const unlisted = distinctBy(all, ({ record }) => record).filter(
    ({ record }) => record !== self && !known.includes(record),
  );
  return { found: unlisted.slice(0, MOST_FOUND), more: Math.max(0, unlisted.length - MOST_FOUND) };
}
