import { posix } from "node:path";
import type { Library } from "./library.js";
import type { DocRecord } from "./records.js";
import { referenceText } from "./references.js";

/** A record as one page links to it. */
export interface RecordLink {
  /** `ADR-0743`; null for a record with no number. */
  name: string | null;
  title: string;
  status: string | null;
  workstream: string | null;
  href: string;
  verdict: string | null;
  finding: string | null;
  successor: RecordLink | null;
}

export function nameOf({ kind, number, id }: DocRecord): string | null {
  return number === null ? null : referenceText({ kind, number: id ?? number, slug: null });
}

/** Both are paths inside the project, so the working folder plays no part. */
export function hrefFrom(folder: string, path: string): string {
  return path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : posix.relative(`/${folder}`, `/${path}`);
}

export function recordLink(record: DocRecord, library: Library, folder: string): RecordLink {
  const link = (to: DocRecord, successor: RecordLink | null): RecordLink => {
    const { title, status, workstream, verdict, finding } = to;
    return {
      name: nameOf(to),
      title,
      status,
      workstream,
      verdict,
      finding,
      href: hrefFrom(folder, to.path),
      successor,
    };
  };
  const successor = library.successorOf(record);
  return link(record, successor && link(successor, null));
}
