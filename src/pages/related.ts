import { posix } from "node:path";
import { capturesOf } from "../model/series.js";
import { functionName } from "../profile/short-names.js";
import type { Config } from "../project/config.js";
import type { RunSpec } from "../project/run-schema.js";
import type { YamlFile } from "../project/yaml/yaml-file.js";
import type { Library } from "../records/library.js";
import type { DocRecord } from "../records/records.js";
import { isBare, ordinalOf, type Reference, readReference, referenceText } from "../records/references.js";
import type { Analysis } from "../study/analysis.js";
import { distinct, distinctBy, rankBy } from "../support/collections.js";
import { suggest } from "../support/suggest.js";
import type { LinkTargets, Place } from "./meanings.js";

export interface Relation {
  record: DocRecord;
  reason: "cites" | "kernel" | "workstream";
  kernel: string | null;
}

const MOST_FOUND = 6;
// A kernel called `offset` shares its name with every other offset in a large tree.
const MOST_USES_OF_A_WORD = 3;

export function unresolvedReason(reference: Reference, candidates: DocRecord[], library: Library): string {
  const name = reference.path ?? referenceText(reference);
  const left = library.excluded.find(
    ({ kind, number, slug }) =>
      kind === reference.kind && (isBare(reference) ? number === reference.number : slug === reference.slug),
  );
  if (candidates.length > 0) {
    const problem = candidates.length > 1 ? "is ambiguous" : "does not match its file's slug";
    return `${name} ${problem}. Name it by its file: ${candidates.map(({ path }) => path).join(", ")}`;
  }
  if (left)
    return `${name} is not a record, because mkdocs.yml or "exclude" in ncu-digest.yaml leaves out ${left.path}.`;
  const known = library.records
    .filter(({ kind }) => kind === reference.kind)
    .map((record) => referenceText({ ...record, slug: reference.slug && record.slug }));
  return `${name} does not exist.${suggest(name, known)}`;
}

export type ListKey = "adrs" | "related" | "summarises" | "supersedes";

/** An entry of one of run.yaml's lists. Only `related` takes both kinds. */
export function listedReference(typed: string, key: ListKey, { adrs, research }: Config): Reference {
  const inAdrs = adrs !== research && typed.split(/[\\/]/).slice(0, -1).includes(posix.basename(adrs));
  const isAdr = key === "adrs" || (key === "related" && (inAdrs || /^adr(?![a-z])/i.test(typed)));
  return readReference(typed, isAdr ? "adr" : "digest");
}

/** The records that run.yaml lists under one key. Each must be exactly one. */
export function listedRecords(
  spec: YamlFile<RunSpec>,
  key: ListKey,
  { project, library, meanings }: LinkTargets,
): DocRecord[] {
  return distinct(
    (spec.data[key] ?? []).map((typed, at) => {
      const reference = listedReference(typed, key, project.config);
      const place: Place = (reason) => spec.error([key, at], `${key}: ${reason}`);
      const resolution = meanings.resolve(reference, place);
      if (resolution.found) return resolution.found;
      throw place(unresolvedReason(reference, resolution.candidates, library));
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
