import { posix } from "node:path";
import type { Config } from "../project/config.js";
import { distinct, groupBy, present, rankBy, remember } from "../support/collections.js";
import { fold } from "../support/text.js";
import type { DocRecord } from "./records.js";
import { ordinalOf, type RecordKind, type Reference } from "./references.js";
import { canSupersede } from "./status.js";

export type Resolution = { found: DocRecord } | { found: null; candidates: DocRecord[] };

type Index<K> = Map<K, DocRecord[]>;

function indexBy<K>(records: DocRecord[], keysOf: (record: DocRecord) => K[]): Index<K> {
  const index: Index<K> = new Map();
  for (const record of records) for (const key of new Set(keysOf(record))) remember(index, key, () => []).push(record);
  return index;
}

/** Every ADR and digest of a project, and how they point at one another. */
export class Library {
  private readonly byPath: Map<string, DocRecord>;
  private readonly byNumber: Index<string>;
  private readonly byFileName: Index<string>;
  private readonly bySlug: Index<string>;
  private readonly byName: Index<string>;
  private readonly byWorkstream: Index<string>;
  private readonly citers: Index<DocRecord>;
  private readonly replacers: Index<DocRecord>;

  constructor(
    readonly records: DocRecord[],
    /** Files that would be records if they were not excluded, to explain why one is not found. */
    readonly excluded: DocRecord[],
    private readonly config: Config,
  ) {
    const newestFirst = rankBy(records, ordinalOf);
    this.byPath = new Map(records.map((record) => [record.path, record]));
    this.byFileName = groupBy(records, ({ path }) => path.slice(path.lastIndexOf("/") + 1));
    this.byNumber = groupBy(records, ({ kind, number }) => `${kind} ${number}`);
    this.bySlug = groupBy(records, ({ kind, slug }) => `${kind} ${slug}`);
    this.byName = indexBy(records, ({ names }) => names);
    this.byWorkstream = indexBy(newestFirst, ({ workstream }) => (workstream ? [fold(workstream)] : []));
    this.citers = indexBy(newestFirst, ({ cites }) => this.resolveAll(cites.filter(({ kind }) => kind === "digest")));
    this.replacers = indexBy(records, ({ supersedes, status }) =>
      canSupersede(status) ? this.resolveAll(supersedes) : [],
    );
  }

  /** A path starts at the project's root, at the folder of its kind, or anywhere else if only one file fits. */
  private filesAt(path: string, kind: RecordKind): DocRecord[] {
    const tail = path.replace(/^(?:\.*\/)+/, "");
    const named = this.byFileName.get(posix.basename(path))?.filter((record) => record.kind === kind) ?? [];
    const home = kind === "adr" ? this.config.adrs : this.config.research;
    const exact = named.filter((record) => record.path === tail || record.path === `${home}/${tail}`);
    return exact.length > 0 ? exact : named.filter((record) => record.path.endsWith(`/${tail}`));
  }

  /** By file, then by slug, since numbers clash and get reassigned. A number never settles a file or slug that is not there. */
  resolve({ kind, number, slug, path }: Reference): Resolution {
    const files = path === undefined ? [] : this.filesAt(path, kind);
    if (files[0] && files.length === 1) return { found: files[0] };
    const numbered = number === null ? [] : (this.byNumber.get(`${kind} ${number}`) ?? []);
    const slugged = slug === null ? numbered : (this.bySlug.get(`${kind} ${slug}`) ?? []);
    const exact = slugged.length > 1 ? slugged.filter((record) => record.number === number) : slugged;
    const best = exact.length > 0 ? exact : slugged;
    const found = best.length === 1 && best[0];
    // A stale link still has its slug. A file name that stands alone could be anything's.
    const isSettled = path === undefined || (slug !== null && path.includes("/"));
    return found && isSettled ? { found } : { found: null, candidates: slugged.length > 0 ? slugged : numbered };
  }

  resolveAll(references: Reference[]): DocRecord[] {
    if (references.length === 0) return [];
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

  at(path: string): DocRecord | undefined {
    return this.byPath.get(path);
  }

  /** The ADRs that a digest names as resting on it, and those that cite it. */
  restingOn(digest: DocRecord): DocRecord[] {
    return distinct([...this.resolveAll(digest.adrs), ...this.citing(digest).filter(({ kind }) => kind === "adr")]);
  }

  /** Newest first, as those of a workstream are. */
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
