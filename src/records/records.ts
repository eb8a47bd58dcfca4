import { posix } from "node:path";
import type { Measurements } from "../history/measurements.js";
import type { Config } from "../project/config.js";
import { clip } from "../support/text.js";
import { type Fields, fieldsOf } from "./fields.js";
import { PageScan } from "./page-scan.js";
import { normalNumber, type RecordKind, type Reference, splitName } from "./references.js";
import { type Succession, successionOf } from "./succession.js";

/** One run's summed kernel time on one workload, with the baseline's where there is one. */
export interface KernelTime {
  workload: string;
  ns: number;
  baselineNs: number | null;
}

/** An ADR or a digest, as other pages see it. */
export interface DocRecord extends Reference, Succession {
  path: string;
  /** An ID with a series or a letter, as its own page spells it. */
  id?: string;
  title: string;
  status: string | null;
  workstream: string | null;
  /** The ADRs that a digest says rest on it. */
  adrs: Reference[];
  cites: Reference[];
  /** The numbers that an ADR cites and two digests had, where nothing tells which is meant. */
  unknown?: string[];
  /** Identifiers in its code spans. */
  names: string[];
  /** A generated digest's verdict, and its main finding as Markdown. */
  verdict: string | null;
  finding: string | null;
  /** The functions of its largest kernels. This and the rest are known of generated digests only. */
  kernels?: string[];
  summarises?: Reference[];
  date?: string | undefined;
  time?: KernelTime | undefined;
  measurements?: Measurements | undefined;
}

const NUMBERED_TITLE =
  /^(?:(?:ADR[-‑– _]*((?:[A-Z]{1,6}-)?\d+[a-h]?)|Research[-‑– _]*(\d+))\s*(?:[:.—–-]+\s*|$|\s)|(\d{1,4})(?:[.:]|\s+[—–-])\s+)/i;
const PLACEHOLDER = /\b(?:N{3,}|X{3,})\b|^(?:\S+ )?(?:[{<[].*[}>\]]|title|template)$/i;

function plain(markdown = ""): string {
  if (!/[[*`"'_#\\]/.test(markdown)) return markdown.trim();
  return markdown
    .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/\*\*|`|^["'*_]+|["'*_]+$|\s+#+\s*$/g, "")
    .replace(/\\(?=\W|_)/g, "")
    .replace(/&#(\d{2,3});/g, (_, code) => String.fromCharCode(code))
    .trim();
}

/** A decision may be about templates, so the word alone is not enough. */
function isTemplate(slug: string, number: string | null, { title = "" }: Fields): boolean {
  if (/^_?(?:(?:m?adr|research|digest)[-_])?template$/.test(slug)) return true;
  const isBlank = number === "0000" || PLACEHOLDER.test(title);
  return /(?:^|[-_])(?:template|skeleton)(?:$|[-_.])/.test(slug)
    ? isBlank
    : number === "0000" && PLACEHOLDER.test(title);
}

/** A piece of an index: no title, and nothing but rows or list items. */
function isFragment(text: string, { title, status }: Fields): boolean {
  return !title && !status && /^\s*(?:<!--.*-->\s*)*(?:\||(?:[-*+] +)?\[)/.test(text);
}

/** Null for a page that is no record, such as a README, a template or a row of an index. */
export function readRecord(path: string, text: string, kind: RecordKind, config: Config): DocRecord | null {
  const fields = fieldsOf(text);
  const heading = plain(fields.title);
  const [prefix = "", adr, digest, listed] = NUMBERED_TITLE.exec(heading) ?? [];
  const { id: inName, rest } = splitName(path, kind);
  const id = inName ?? (kind === "adr" ? (adr ?? digest ?? listed) : (digest ?? adr?.match(/^\d+$/)?.[0]));
  const number = id === undefined ? null : normalNumber(id);
  const slug = rest.toLowerCase();
  if ((number === null && !/^\d/.test(slug)) || isTemplate(slug, number, fields) || isFragment(text, fields))
    return null;
  const scan = new PageScan(text, posix.dirname(path), config);
  const named = kind === "digest" ? scan.referencesIn(`${fields.adrs ?? ""}\n${fields.workstream ?? ""}`) : [];
  const firstLine = (value = ""): string => plain(value.trim().split("\n")[0]);
  return {
    kind,
    number,
    ...(id && /\D/.test(id) && { id: id.replace(/^\D+/, (series) => series.toUpperCase()) }),
    slug: slug || null,
    path,
    title: clip(heading.slice(prefix.length).trim() || slug.replace(/[-_]/g, " ") || heading, 200),
    status: clip(firstLine(fields.status), 80) || null,
    workstream: firstLine(fields.workstream).replace(/\s+\(.*/, "") || null,
    adrs: named.filter((reference) => reference.kind === "adr"),
    ...successionOf(fields, kind, scan),
    cites: scan.cites,
    names: scan.names,
    verdict: null,
    finding: null,
  };
}
