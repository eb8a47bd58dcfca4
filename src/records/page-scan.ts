import { posix } from "node:path";
import type { Config } from "../project/config.js";
import { isWithin } from "../project/files.js";
import { present, remember } from "../support/collections.js";
import { isBare, MENTION, mentionReference, numberText, type Reference, readReference } from "./references.js";

export const FENCED = /^ *(`{3,}|~{3,})[\s\S]*?^ *\1/gm;
const COMMENT = /<!--[\s\S]*?-->/g;
export const CODE_SPAN = /`([^`\n]+)`/g;
/** An inline link, or the definition of one. */
export const LINK = /\[([^[\]]{0,300})\](?:\(<?([^\s()#<>]+)[^()\n]*\)|: +<?([^\s#<>]+[./][^\s#<>]+))/g;
const LABELLED_LINK = /\[([^[\]]{1,300})\]\[([^[\]\n]+)\]/g;
const PAGE_PATH = /(?<![\w./:@~-])[\w./-]+\.md\b/g;
export const ADDRESS = /\bhttps?:\/\/[^\s<>)]+/g;

/** Without code blocks and comments. Most pages have neither, and looking is quicker than matching. */
export function withoutBlocks(text: string): string {
  const unfenced = text.includes("```") || text.includes("~~~") ? text.replace(FENCED, "") : text;
  return unfenced.includes("<!--") ? unfenced.replace(COMMENT, "") : unfenced;
}

/** The records that one page refers to. A bare number means what the same page linked it to. */
export class PageScan {
  readonly cites: Reference[];
  /** Identifiers in its code spans. */
  readonly names: string[];
  /** What link texts call by each number; null for something that is not a record of ours. */
  private readonly called = new Map<string, (Reference | null)[]>();
  /** The files of each number that the page points at. */
  private readonly numbered = new Map<string, Reference[]>();

  constructor(
    text: string,
    private readonly folder: string,
    private readonly config: Config,
  ) {
    const names = new Set<string>();
    const prose = withoutBlocks(text).replace(CODE_SPAN, (_, span: string) => {
      const name = /^(?:\w+::)*([A-Za-z_]\w*)(?:[<(].*)?$/.exec(span)?.[1];
      if (name) names.add(name);
      return /^[\w./-]+\.md(?:[#:]\S*)?$/.test(span) ? ` ${span} ` : "";
    });
    this.names = [...names];
    this.cites = this.referencesIn(withLinksInline(prose));
  }

  /** Null where the page links the number to something foreign, or to several records. */
  meaningOf(reference: Reference): Reference | null {
    if (!isBare(reference) || this.called.size + this.numbered.size === 0) return reference;
    const key = numberText(reference);
    const [first = reference, ...others] = this.called.get(key) ?? this.numbered.get(key) ?? [];
    return others.every((other) => other?.slug === first?.slug) ? first : null;
  }

  /** Of the page or a part of it. Links and paths count by their file, whatever their text says. */
  referencesIn(text: string): Reference[] {
    const files: (Reference | null)[] = [];
    const take = (reference: Reference | null): string => {
      if (reference?.number) add(this.numbered, numberText(reference), reference);
      files.push(reference);
      return " ";
    };
    let rest = text.replace(LINK, (link, label: string, inline?: string, defined?: string) => {
      if (label.startsWith("^")) return link;
      const target = this.linked(inline ?? defined ?? "");
      for (const match of label.matchAll(MENTION)) {
        const said = mentionReference(match);
        if (said.kind === (target ?? said).kind) add(this.called, numberText(said), target);
      }
      return take(target);
    });
    if (rest.includes("://")) rest = rest.replace(ADDRESS, (address) => take(this.linked(address)));
    if (rest.includes(".md")) rest = rest.replace(PAGE_PATH, (path) => this.written(path).map(take).join(""));
    for (let match = MENTION.exec(rest); match; match = MENTION.exec(rest))
      files.push(this.meaningOf(mentionReference(match)));
    return present(files);
  }

  private recordAt(path: string): Reference | null {
    const { adrs, research, data } = this.config;
    if (isWithin(path, data) && !isWithin(path, this.folder)) {
      const [name = "", file = ""] = posix.relative(data, path).split("/");
      return /^\d/.test(name) && /^(?:notes\.md|run\.ya?ml)?$/.test(file) ? readReference(name, "digest") : null;
    }
    const [inAdrs, inResearch] = [isWithin(path, adrs), isWithin(path, research)];
    if (!/\.md$/i.test(path) || isWithin(path, data) || !(inAdrs || inResearch)) return null;
    return readReference(path, inAdrs && !(inResearch && research.length > adrs.length) ? "adr" : "digest");
  }

  private linked(target: string): Reference | null {
    const { repository } = this.config;
    const inRepository = repository && target.startsWith(`${repository}/`) ? target.slice(repository.length) : "";
    const path = /^\/(?:blob|tree)\/[^/]+(\/[^#?]+)/.exec(inRepository)?.[1] ?? target;
    if (path.includes("://")) return null;
    return this.recordAt(posix.join(path.startsWith("/") ? "." : this.folder, path.replaceAll("%20", " ")));
  }

  /** A path in prose starts at the page, at the project's root or at a folder between. A file name may be of either kind. */
  private written(path: string): (Reference | null)[] {
    if (!path.includes("/")) return [readReference(path, "adr"), readReference(path, "digest")];
    if (/^[./]/.test(path)) return [this.linked(path)];
    const starts = [".", posix.dirname(this.config.research), posix.dirname(this.config.adrs)];
    return present(starts.map((start) => this.recordAt(posix.join(start, path)))).slice(0, 1);
  }
}

function add<T>(map: Map<string, T[]>, key: string, value: T): void {
  remember(map, key, () => []).push(value);
}

/** Writes `[text][label]` as `[text](target)`. */
function withLinksInline(prose: string): string {
  if (!prose.includes("][")) return prose;
  const targets = new Map([...prose.matchAll(LINK)].map(([, label = "", , target]) => [label.toLowerCase(), target]));
  return prose.replace(LABELLED_LINK, (link, text: string, label: string) => {
    const target = targets.get(label.toLowerCase());
    return target ? `[${text}](${target})` : link;
  });
}
