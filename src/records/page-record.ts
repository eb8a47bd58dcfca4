// A generated page ends with its own record: what other pages need to know of it, and what made it.
// Every release reads the records of the others, so a field may be added but never changes its meaning.
import * as z from "zod";
import type { DocRecord } from "./records.js";
import { type Reference, readReference, referenceText } from "./references.js";

const START = "\n<!-- ncu-digest record";
const RECORD = /^\n<!-- ncu-digest record (\d+) (\{.*\}) -->\s*$/s;
/** These two did not name themselves, and recorded no inputs. */
const EARLY_RELEASES: Record<string, string> = { 1: "0.1.0", 2: "0.2.0" };

const text = z.string().nullable().default(null);
const texts = z.array(z.string()).default([]);

const origin = z.object({
  release: z.string(),
  /** Fingerprints of the files that it read, of the config and templates, and of what it shows of other records. */
  inputs: text,
  settings: text,
  surroundings: text,
  /** Patterns for its inputs outside its own folder. */
  borrowed: texts,
  /** The names of its files in its asset folder. */
  assets: texts,
  /** Every reference that was looked up, whether or not it led anywhere. */
  asked: texts,
  /** Each figure that it cites from another digest, as `folder:name`, with the value that it printed. */
  cited: z.record(z.string(), z.string()).default({}),
});
export type Origin = z.output<typeof origin>;

const stored = z.object({
  title: z.string(),
  status: text,
  workstream: text,
  verdict: text,
  finding: text,
  names: texts,
  kernels: texts,
  adrs: texts,
  cites: texts,
  summarises: texts,
  supersedes: texts,
  supersededBy: texts,
  meant: texts,
  date: z.string().optional(),
  time: z.object({ workload: z.string(), ns: z.number(), baselineNs: z.number().nullable() }).optional(),
  facts: z.unknown().optional(),
});

interface PageRecord extends DocRecord {
  /** What the bare numbers in its data folder led to when the page was built. */
  meant: Reference[];
  origin: Origin;
  /** Release 0.2.0 stored these in place of its finding. */
  facts?: unknown;
}

/** A generated page as it is on disk. */
export interface StoredPage extends PageRecord {
  text: string;
}

/** JSON that cannot end the HTML comment it stands in. */
function recordComment(version: string, fields: object): string {
  const json = JSON.stringify(fields).replace(/[<>]|-(?=-)/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`);
  return `${START} ${version} ${json} -->\n`;
}

export const storedName = ({ number, slug, path }: Reference): string =>
  path ?? [number, slug].filter(Boolean).join("-");

export function withRecord(page: string, record: PageRecord): string {
  const { title, status, workstream, verdict, finding, names, kernels, date, time } = record;
  const lists = (["adrs", "cites", "summarises", "supersedes", "supersededBy"] as const).map(
    (key) => [key, record[key]?.map(storedName)] as const,
  );
  const all = {
    ...{ title, status, workstream, verdict, finding, date, time, names, kernels },
    ...Object.fromEntries(lists),
    meant: record.meant.map(referenceText),
    ...record.origin,
  };
  const filled = Object.entries(all).filter(([, value]) => Object.keys(value ?? {}).length > 0);
  return page + recordComment("3", Object.fromEntries(filled));
}

function split(page: string): { body: string; version: string; json: string } {
  const at = page.lastIndexOf(START);
  const [found, version = "", json = ""] = RECORD.exec(page.slice(at)) ?? [];
  return { body: found ? page.slice(0, at) : page, version, json };
}

export function withoutRecord(page: string): string {
  return split(page).body;
}

/** Changes some fields of a page's record, and keeps those that this release does not know. */
export function withRecordFields(page: string, change: (fields: Record<string, unknown>) => object): string {
  const { body, version, json } = split(page);
  const fields = JSON.parse(json);
  return body + recordComment(version, { ...fields, ...change(fields) });
}

/** Null when the page has no record, or a damaged one. */
export function storedPage(path: string, page: string): StoredPage | null {
  const { version, json } = split(page);
  let fields: object;
  try {
    fields = JSON.parse(json);
  } catch {
    return null;
  }
  const { data } = stored.safeParse(fields);
  const made = origin.safeParse({ release: EARLY_RELEASES[version], ...fields }).data;
  if (!data || !made) return null;
  const digests = (names: string[]): Reference[] => names.map((name) => readReference(name, "digest"));
  return {
    ...data,
    ...readReference(path, "digest"),
    path,
    text: page,
    origin: made,
    adrs: data.adrs.map((name) => readReference(name, "adr")),
    cites: digests(data.cites),
    summarises: digests(data.summarises),
    supersedes: digests(data.supersedes),
    supersededBy: digests(data.supersededBy),
    meant: data.meant.map((name) => readReference(name, name.startsWith("ADR") ? "adr" : "digest")),
  };
}

export function isStored(record: DocRecord | undefined): record is StoredPage {
  return record !== undefined && "text" in record;
}

/** A page of 0.1.0 or 0.2.0. Any later one lists at least its figures among its assets. */
export function isEarly({ origin }: StoredPage): boolean {
  return origin.assets.length === 0;
}
