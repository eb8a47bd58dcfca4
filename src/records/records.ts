// Reads ADRs and hand-written digests with patterns: remark on a tree of thousands would take many seconds.
import { posix } from "node:path";
import type { Config } from "../project/config.js";
import { padded } from "../project/data-folders.js";
import { clip } from "../support/text.js";
import { MENTION, mentionReference, type RecordKind, type Reference, readReference } from "./references.js";

/** An ADR or a digest, as other pages see it. */
export interface DocRecord {
  kind: RecordKind;
  number: string | null;
  slug: string | null;
  path: string;
  title: string;
  status: string | null;
  workstream: string | null;
  /** The ADRs that a digest says rest on it. */
  adrs: Reference[];
  cites: Reference[];
  supersedes: Reference[];
  supersededBy: Reference[];
  /** Identifiers in its code spans. */
  names: string[];
  /** A generated digest's verdict, and its main finding as Markdown. */
  verdict: string | null;
  finding: string | null;
}

const HEAD_CHARACTERS = 4000;
const FENCED = /^ *(`{3,}|~{3,})[\s\S]*?^ *\1/gm;
const COMMENT = /<!--[\s\S]*?-->/g;
const CODE_SPAN = /`([^`\n]+)`/g;
const PAGE_LINK = /\[[^[\]\n]*\]\(<?([^\s()#<>]+\.md)[^()\n]*\)/g;
const NUMBERED_TITLE = /^(?:(?:ADR|Research)[-‑– _]*(\d+)\s*(?:[:.—–-]+\s*|$|\s)|(\d{1,4})(?:[.:]|\s+[—–-])\s+)/i;

function fieldPattern(name: string): RegExp {
  // A bullet, a bold or plain line, a table row or front matter; else a section of that name.
  return new RegExp(
    String.raw`^[ >]*(?:[-*+|] *)?[*_]*(?:${name})[*_]* *[:|][*_]* *(\S.*)|^#+ *(?:${name}): *(\S.*)|^(?:#+ *(?:${name}):? *|(?:${name})\n[-=]{3,})\n+([^#\n].*(?:\n+(?:Supersede|Amend).*)*)|\*\*(?:${name}):?\*\*:? *(\S.*)`,
    "im",
  );
}

const FIELDS = {
  status: fieldPattern("status"),
  workstream: fieldPattern("workstream"),
  adrs: fieldPattern("(?:related )?adrs?"),
  supersedes: fieldPattern("supersedes"),
  supersededBy: fieldPattern("superseded[ _-]by"),
  title: /^title: *(.+)|^# +(.+)|^(\S.*)\n=+$/m,
};

function field(head: string, name: keyof typeof FIELDS): string {
  const value = FIELDS[name].exec(head)?.slice(1).find(Boolean) ?? "";
  if (name === "title") return value;
  // Several bold fields may share one line.
  return value
    .replace(/(?<=\S)\s+(?:[|·•] *)?\*\*[\w ]+(?::\*\*|\*\*:).*|\s*\|(?:\s.*|$)/, "")
    .replace(/~~.*?~~/g, "")
    .replace(/^[\s*_]*(?:none|nothing|n\/a)\b.*/is, "");
}

/** Rewrites a table of one row under a header with "Status" as `Status: value` lines. */
function withColumnsAsLines(head: string): string {
  return head.replace(/^\|(.*\bstatus\b.*)\n\|[-:| ]+\n\|(.*)$(?!\n\|)/im, (_, titles: string, row: string) =>
    titles
      .split("|")
      .map((title, at) => `${title.trim()}: ${row.split("|")[at]?.trim() ?? ""}`)
      .join("\n"),
  );
}

function plain(markdown: string): string {
  return markdown
    .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/\*\*|`|^["'*_]+|["'*_]+$|\s+#+\s*$/g, "")
    .replace(/\\(?=\W|_)/g, "")
    .trim();
}

export function isWithin(path: string, folder: string): boolean {
  return folder === "." || path === folder || path.startsWith(`${folder}/`);
}

/** Links count by their file name, whatever their text says; mentions count outside links and code. */
function referencesIn(text: string, folder: string, { adrs, research }: Config): Reference[] {
  const references: Reference[] = [];
  const unlinked = text.replace(PAGE_LINK, (link, target: string) => {
    const path = target.includes("://") ? "" : posix.join(folder, target);
    const kind = isWithin(path, adrs) ? "adr" : isWithin(path, research) ? "digest" : null;
    if (kind) references.push(readReference(path, kind));
    return kind ? "" : link;
  });
  for (const match of unlinked.matchAll(MENTION)) references.push(mentionReference(match));
  return references;
}

/** A text's references and the identifiers in its code spans. */
export function scanProse(text: string, folder: string, config: Config): Pick<DocRecord, "cites" | "names"> {
  const names = new Set<string>();
  const prose = text
    .replace(FENCED, "")
    .replace(COMMENT, "")
    .replace(CODE_SPAN, (_, span: string) => {
      const name = /^(?:\w+::)*([A-Za-z_]\w*)(?:[<(].*)?$/.exec(span)?.[1];
      if (name) names.add(name);
      return "";
    });
  return { cites: referencesIn(prose, folder, config), names: [...names] };
}

/** What follows "superseded by" or "supersedes", where a bare number means a record of the same kind. */
export function successionIn(text: string, kind: RecordKind, folder: string, config: Config): Reference[] {
  const named = referencesIn(text, folder, config).filter((reference) => reference.kind === kind);
  const bare = /^[\s"'[#]*(\d[\w-]*)/.exec(text)?.[1];
  return named.length === 0 && bare !== undefined ? [readReference(bare, kind)] : named;
}

export function after(phrase: RegExp, text: string): string {
  const match = phrase.exec(text);
  return match ? (text.slice(match.index + match[0].length).split("\n")[0] ?? "") : "";
}

export const SUPERSEDED_BY =
  /(?<!(?:partially|partly|not|never|be|yet) )(?:superseded|replaced)\**(?: on [^\n]{1,20}?)? by:?/i;

/** Null for a page that is no record, such as a README or a template. */
export function readRecord(path: string, text: string, kind: RecordKind, config: Config): DocRecord | null {
  const head = withColumnsAsLines(text.slice(0, HEAD_CHARACTERS).replace(COMMENT, "").replace(FENCED, ""));
  const heading = plain(field(head, "title"));
  const [prefix = "", labelled, listed] = NUMBERED_TITLE.exec(heading) ?? [];
  const { number: inName, slug } = readReference(path, kind);
  const inTitle = labelled ?? (kind === "adr" ? listed : undefined);
  const number = inName ?? (inTitle === undefined ? null : padded(inTitle));
  if ((number === null && !/^\d/.test(slug ?? "")) || /^(?:adr-)?template$/.test(slug ?? "")) return null;
  const folder = posix.dirname(path);
  const status = field(head, "status");
  const succession = (said: string): Reference[] => (said === "" ? [] : successionIn(said, kind, folder, config));
  return {
    kind,
    number,
    slug,
    path,
    title: clip(heading.slice(prefix.length).trim() || slug?.replace(/[-_]/g, " ") || heading, 200),
    status: clip(plain(status.split("\n")[0] ?? "").replace(/^[-*] +/, ""), 80) || null,
    workstream: plain(field(head, "workstream")).replace(/\s+\(.*/, "") || null,
    adrs:
      kind === "digest"
        ? referencesIn(field(head, "adrs"), folder, config).filter((reference) => reference.kind === "adr")
        : [],
    supersedes: succession(field(head, "supersedes") || after(/(?<!partially |partly )supersedes:?/i, status)),
    supersededBy: succession(field(head, "supersededBy") || after(SUPERSEDED_BY, status)),
    ...scanProse(text, folder, config),
    verdict: null,
    finding: null,
  };
}
