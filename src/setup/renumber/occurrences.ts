import { posix } from "node:path";
import { isPair, parseDocument, visit } from "yaml";
import type { Config } from "../../project/config.js";
import type { DataFolder } from "../../project/data-folders.js";
import { listedReference } from "../../records/listed.js";
import { ADDRESS, CODE_SPAN, FENCED, PageScan } from "../../records/page-scan.js";
import { isBare, type Reference, readReference } from "../../records/references.js";
import { distinctBy } from "../../support/collections.js";
import { escapeRegExp, fold } from "../../support/text.js";

/** A place where a file gives the number of the digest that moves. */
interface Occurrence {
  /** The span of the digits. */
  start: number;
  end: number;
  /** Nothing in the file says which holder of the number is meant. */
  isBare: boolean;
  /** Whether a slug could be written straight after the digits. */
  takesSlug: boolean;
}

/** The digest that moves, and the others that share its number. */
export interface Subject {
  folder: DataFolder;
  rivals: Reference[];
  config: Config;
}

const LISTS = /^(?:related|summarises|supersedes|continues)$/;

const blank = (text: string): string => " ".repeat(text.length);

function occurrencesOf(text: string, pattern: RegExp, isBare: boolean): Occurrence[] {
  return [...text.matchAll(pattern)].map(({ 0: digits, index }) => {
    const end = index + digits.length;
    return { start: index, end, isBare, takesSlug: !/^[-_*]/.test(text.slice(end)) };
  });
}

/** The items of run.yaml's lists of digests, and a status such as "Superseded by 0734". */
function listedIn(text: string, digits: string, { folder, config }: Subject): Occurrence[] {
  const own = readReference(folder.id, "digest");
  const found: Occurrence[] = [];
  visit(parseDocument(text, { schema: "failsafe", logLevel: "silent" }), {
    Scalar(role, node, ancestors) {
      const key = fold(String(ancestors.find(isPair)?.key));
      if (role === "key" || !(LISTS.test(key) || key === "status")) return;
      const [start = 0, end = 0] = node.range ?? [];
      const items = key === "status" ? /(?<=\bby:? +)[#\d][\w-]*/gi : /[^,;"'\n]+/g;
      for (const { 0: item, index } of text.slice(start, end).matchAll(items)) {
        const reference = listedReference(item.trim(), "related", config);
        if (reference.kind !== "digest" || reference.number !== own.number) continue;
        if (!isBare(reference) && reference.slug !== own.slug) continue;
        const [at] = occurrencesOf(item, new RegExp(String.raw`(?<!\d)${digits}(?![^/]*/.)`, "g"), isBare(reference));
        if (at) found.push({ ...at, start: start + index + at.start, end: start + index + at.end });
      }
    },
  });
  return found;
}

/** In order. A name with its slug counts anywhere, even in a command; a bare number counts outside code, and in our own `capture` command. */
export function occurrencesIn(path: string, text: string, subject: Subject): Occurrence[] {
  const { folder, rivals, config } = subject;
  const isNotes = /\.md$/i.test(path);
  const own = readReference(folder.id, "digest");
  const digits = String.raw`0*${Number(folder.number)}(?!\d)`;
  // An address stays as it is, unless it names a branch of this repository.
  const branch = new RegExp(
    `^${escapeRegExp(config.repository ?? " ")}/(?:blob|tree|raw)/(?:main|master|HEAD|${escapeRegExp(config.branch)})/`,
  );
  const source = text.replace(ADDRESS, (address) =>
    branch.test(address) && !/^[\da-f]{7,}$/.test(config.branch) ? address : blank(address),
  );
  const prose = isNotes ? source.replace(FENCED, blank).replace(CODE_SPAN, blank) : source;
  const parents = [config.data, config.research, "assets", ".."].map((parent) => escapeRegExp(posix.basename(parent)));
  const cited = String.raw`\{\{ *`;
  const mentioned = String.raw`(?<![\w/])Research(?:[-‑–_]| (?=0))`;
  const captured = String.raw`ncu-digest capture\b(?:.|\\\r?\n)*--(?:against|into)[= ]['"]?(?:Research-)?`;
  const inFolder = String.raw`(?<![\w.-])(?:${parents.join("|")})[\\/]+`;
  const slug = String.raw`[-_]${escapeRegExp(own.slug ?? "")}(?![\w-]|\.(?!md\b)\w)`;
  // In "Research-0734-style", one more word is English unless it is another holder's slug.
  const word = String.raw`(?:-(?!(?:${[own, ...rivals].map((holder) => escapeRegExp(holder.slug ?? "")).join("|")})\b)[a-z]+)?`;
  const find = (within: string, lead: string, tail: string, isBare: boolean): Occurrence[] =>
    occurrencesOf(within, new RegExp(`(?<=${lead})${digits}(?=${tail})`, "gi"), isBare);

  const bare: Reference = { ...own, slug: null };
  const meaning = isNotes ? new PageScan(text, posix.dirname(path), config).meaningOf(bare) : bare;
  const isOther = meaning !== null && !isBare(meaning) && meaning.slug !== own.slug;
  const found = [
    ...find(source, String.raw`${cited}|${mentioned}|${inFolder}|(?:\]\(|\]: +)<?(?:\./)?`, slug, false),
    ...find(prose, mentioned, String.raw`[^\]\n]*\]\((?:[^)\s]*(?:${inFolder}))?${digits}${slug}`, false),
    ...find(source, inFolder, String.raw`[-_]?\*`, true),
    ...find(source, captured, slug, false),
    ...find(source, captured, String.raw`(?![\w-])`, true),
    ...find(prose, `${cited}(?:Research-)?`, ":", true),
    ...(isNotes ? [] : listedIn(text, digits, subject)),
    ...(isOther
      ? []
      : find(prose, mentioned, String.raw`${word}(?![\w-]|[.,]\d|[^[\]\n]*\]\()`, meaning?.slug !== own.slug)),
  ];
  return distinctBy(found, ({ start }) => start).sort((a, b) => a.start - b.start);
}
