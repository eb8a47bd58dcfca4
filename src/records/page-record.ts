// A generated page ends with its own record. Building one digest then needs no other digest's captures,
// and a digest that fails keeps its row in the index.
import * as z from "zod";
import type { DocRecord } from "./records.js";
import { type Reference, readReference, referenceText } from "./references.js";

export interface PageRecord extends DocRecord {
  /** What the bare numbers in its data folder led to when the page was built. */
  meant?: Reference[];
}

const START = "\n<!-- ncu-digest record";
/** Version 1 has no date or time, and its finding is always Markdown. */
const RECORD = /\n<!-- ncu-digest record [12] (\{.*\}) -->\s*$/s;

const text = z.string().nullable().default(null);
const texts = z.array(z.string()).default([]);
const stored = z.object({
  title: z.string(),
  status: text,
  workstream: text,
  verdict: text,
  finding: text,
  names: texts,
  adrs: texts,
  cites: texts,
  supersedes: texts,
  supersededBy: texts,
  meant: texts,
  date: z.string().optional(),
  time: z.object({ workload: z.string(), ns: z.number(), baselineNs: z.number().nullable() }).optional(),
  facts: z.record(z.string(), z.unknown()).optional(),
});

/** JSON that cannot end the HTML comment it stands in. */
function commentJson(value: unknown): string {
  return JSON.stringify(value).replace(/[<>]|-(?=-)/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
}

const spell = (references: Reference[]): string[] =>
  references.map(({ number, slug, path }) => path ?? [number, slug].filter(Boolean).join("-"));

export function withRecord(
  page: string,
  {
    title,
    status,
    workstream,
    verdict,
    finding,
    names,
    adrs,
    cites,
    supersedes,
    supersededBy,
    meant = [],
    date,
    time,
    facts,
  }: PageRecord,
): string {
  const all = {
    title,
    status,
    workstream,
    verdict,
    finding: facts ? null : finding,
    names,
    adrs: spell(adrs),
    cites: spell(cites),
    supersedes: spell(supersedes),
    supersededBy: spell(supersededBy),
    meant: meant.map(referenceText),
  };
  const filled = Object.entries(all).filter(([, value]) => value?.length);
  const record = { ...Object.fromEntries(filled), date, time, facts };
  return `${page}${START} 2 ${commentJson(record)} -->\n`;
}

export function withoutRecord(page: string): string {
  const at = page.lastIndexOf(START);
  return at >= 0 && RECORD.test(page.slice(at)) ? page.slice(0, at) : page;
}

/** Null when the page has none, or a damaged one. */
export function recordIn(path: string, page: string): PageRecord | null {
  let json: unknown;
  try {
    json = JSON.parse(RECORD.exec(page.slice(page.lastIndexOf(START)))?.[1] ?? "");
  } catch {
    return null;
  }
  const { data } = stored.safeParse(json);
  if (!data) return null;
  const digests = (names: string[]): Reference[] => names.map((name) => readReference(name, "digest"));
  return {
    ...data,
    ...readReference(path, "digest"),
    path,
    adrs: data.adrs.map((name) => readReference(name, "adr")),
    cites: digests(data.cites),
    supersedes: digests(data.supersedes),
    supersededBy: digests(data.supersededBy),
    meant: data.meant.map((name) => readReference(name, name.startsWith("ADR") ? "adr" : "digest")),
  };
}
