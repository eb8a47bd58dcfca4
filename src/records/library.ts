import { distinct, groupBy, present, remember } from "../support/collections.js";
import { fold } from "../support/text.js";
import type { DocRecord } from "./records.js";
import type { Reference } from "./references.js";

export type Resolution = { found: DocRecord } | { found: null; candidates: DocRecord[] };

type Index<K> = Map<K, DocRecord[]>;

function indexBy<K>(records: DocRecord[], keysOf: (record: DocRecord) => K[]): Index<K> {
  const index: Index<K> = new Map();
  for (const record of records) for (const key of new Set(keysOf(record))) remember(index, key, () => []).push(record);
  return index;
}

/** Every ADR and digest of a project, and how they point at one another. */
export class Library {
  private readonly byNumber: Index<string>;
  private readonly bySlug: Index<string>;
  private readonly byName: Index<string>;
  private readonly byWorkstream: Index<string>;
  private readonly citers: Index<DocRecord>;
  private readonly replacers: Index<DocRecord>;

  constructor(readonly records: DocRecord[]) {
    this.byNumber = groupBy(records, ({ kind, number }) => `${kind} ${number}`);
    this.bySlug = groupBy(records, ({ kind, slug }) => `${kind} ${slug}`);
    this.byName = indexBy(records, ({ names }) => names);
    this.byWorkstream = indexBy(records, ({ workstream }) => (workstream ? [fold(workstream)] : []));
    this.citers = indexBy(records, ({ cites }) => this.resolveAll(cites.filter(({ kind }) => kind === "digest")));
    // A proposal replaces nothing yet, and a rejected one never will.
    this.replacers = indexBy(records, ({ supersedes, status }) =>
      /^(?:proposed|draft|rejected)/i.test(status ?? "") ? [] : this.resolveAll(supersedes),
    );
  }

  /** By slug first, since numbers clash and get reassigned. A slug that matches nothing is never settled by its number. */
  resolve({ kind, number, slug }: Reference): Resolution {
    const numbered = number === null ? [] : (this.byNumber.get(`${kind} ${number}`) ?? []);
    const slugged = slug === null ? numbered : (this.bySlug.get(`${kind} ${slug}`) ?? []);
    const exact = slugged.filter((record) => record.number === number);
    const [found, rival] = exact.length > 0 ? exact : slugged;
    return found && !rival ? { found } : { found: null, candidates: slugged.length > 0 ? slugged : numbered };
  }

  resolveAll(references: Reference[]): DocRecord[] {
    return distinct(present(references.map((reference) => this.resolve(reference).found)));
  }

  /** The end of the chain of records that replace this one; null if it still stands. */
  successorOf(record: DocRecord): DocRecord | null {
    const seen = new Set([record]);
    for (let at = record; ; ) {
      const next = [...this.resolveAll(at.supersededBy), ...(this.replacers.get(at) ?? [])].find(
        (other) => !seen.has(other),
      );
      if (!next) return at === record ? null : at;
      seen.add(next);
      at = next;
    }
  }

  citing(digest: DocRecord): DocRecord[] {
    return this.citers.get(digest) ?? [];
  }

  naming(identifier: string): DocRecord[] {
    return this.byName.get(identifier) ?? [];
  }

  inWorkstream(workstream: string | null): DocRecord[] {
    return this.byWorkstream.get(fold(workstream ?? "")) ?? [];
  }
}
