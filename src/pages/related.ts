import { capturesOf } from "../model/series.js";
import { functionName } from "../profile/short-names.js";
import type { RunSpec } from "../project/run-schema.js";
import type { YamlFile } from "../project/yaml/yaml-file.js";
import type { Library } from "../records/library.js";
import type { DocRecord } from "../records/records.js";
import { type RecordKind, type Reference, readReference, referenceText } from "../records/references.js";
import type { Analysis } from "../study/analysis.js";
import { distinct, distinctBy, rankBy } from "../support/collections.js";
import { suggest } from "../support/suggest.js";

export interface Relation {
  record: DocRecord;
  reason: "cites" | "kernel" | "workstream";
  kernel: string | null;
}

const MOST_FOUND = 6;
// A kernel called `offset` shares its name with every other offset in a large tree.
const MOST_USES_OF_A_WORD = 3;

export function unresolvedReason(reference: Reference, candidates: DocRecord[], library: Library): string {
  const name = referenceText(reference);
  if (candidates.length > 0) {
    const problem = candidates.length > 1 ? "is ambiguous" : "does not match its file's slug";
    return `${name} ${problem}. Name it by number and slug: ${candidates.map(({ path }) => path).join(", ")}`;
  }
  const known = library.records
    .filter(({ kind }) => kind === reference.kind)
    .map((record) => referenceText({ ...record, slug: reference.slug && record.slug }));
  return `${name} does not exist.${suggest(name, known)}`;
}

/** The records that run.yaml lists under one key. Each must be exactly one. */
export function listedRecords(
  spec: YamlFile<RunSpec>,
  key: "adrs" | "related" | "summarises" | "supersedes",
  library: Library,
): DocRecord[] {
  const kind: RecordKind = key === "adrs" ? "adr" : "digest";
  return distinct(
    (spec.data[key] ?? []).map((typed, at) => {
      const reference = readReference(typed, key === "related" && /^adr/i.test(typed) ? "adr" : kind);
      const resolution = library.resolve(reference);
      if (resolution.found) return resolution.found;
      throw spec.error([key, at], `${key}: ${unresolvedReason(reference, resolution.candidates, library)}`);
    }),
  );
}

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
    rankBy(records, ({ number }) => Number(number)).map((record) => ({ record, reason, kernel: null }));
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
