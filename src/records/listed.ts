import { posix } from "node:path";
import type { Config } from "../project/config.js";
import type { RunSpec } from "../project/run-schema.js";
import type { YamlFile } from "../project/yaml/yaml-file.js";
import { distinct, present } from "../support/collections.js";
import { suggest } from "../support/suggest.js";
import type { Library } from "./library.js";
import type { DocRecord } from "./records.js";
import { isBare, type Reference, readReference, referenceText } from "./references.js";
import type { Place, Resolver } from "./resolver.js";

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
  // One number is as like another as any, so only a slug can be misspelt.
  const slugs = present(library.records.filter(({ kind }) => kind === reference.kind).map(({ slug }) => slug));
  return `${name} does not exist.${
    reference.slug
      ? suggest(
          reference.slug,
          slugs.filter((slug) => slug !== reference.slug),
        )
      : ""
  }`;
}

export type ListKey = "adrs" | "related" | "summarises" | "supersedes" | "continues";

/** An entry of one of run.yaml's lists. Only `related` takes both kinds. */
export function listedReference(typed: string, key: ListKey, { adrs, research }: Config): Reference {
  const inAdrs = adrs !== research && typed.split(/[\\/]/).slice(0, -1).includes(posix.basename(adrs));
  const isAdr = key === "adrs" || (key === "related" && (inAdrs || /^adr(?![a-z])/i.test(typed)));
  return readReference(typed, isAdr ? "adr" : "digest");
}

/** The records that run.yaml lists under one key. Each must be exactly one. */
export function listedRecords(spec: YamlFile<RunSpec>, key: ListKey, config: Config, resolver: Resolver): DocRecord[] {
  return distinct(
    (spec.data[key] ?? []).map((typed, at) => {
      const reference = listedReference(typed, key, config);
      const place: Place = (reason) => spec.error([key, at], `${key}: ${reason}`);
      const resolution = resolver.resolve(reference, place);
      if (resolution.found) return resolution.found;
      throw place(unresolvedReason(reference, resolution.candidates, resolver.library));
    }),
  );
}
