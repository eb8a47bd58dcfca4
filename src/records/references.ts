import { padded } from "../project/data-folders.js";

export type RecordKind = "adr" | "digest";

/** How one document points at another. */
export interface Reference {
  kind: RecordKind;
  number: string | null;
  slug: string | null;
}

/** `ADR-0743`, `ADR 743`, `Research-0738-cross-metric`. "Research 2026" is a year more often than a digest. */
export const MENTION =
  /\b(ADR[-‑– _]?|Research[-‑–_]|Research (?=0))(\d{1,6})(?!\w|[.,]\d|-\d\d-\d\d)((?:-[a-z0-9]+)*)/gi;

export function mentionReference([, prefix = "", number = "", slug = ""]: RegExpMatchArray): Reference {
  return {
    kind: /^adr/i.test(prefix) ? "adr" : "digest",
    number: padded(number),
    slug: slug.slice(1).toLowerCase() || null,
  };
}

/** Reads `0743`, `ADR-0743`, `0743-cut-registers`, `cut-registers` or a file's path. A leading date is not a number. */
export function readReference(typed: string, kind: RecordKind): Reference {
  const stem = typed
    .trim()
    .replace(/^.*[\\/]|\.md$/gi, "")
    .replace(/^(?:adr|research)[-_ #]*(?=\d)|^#/i, "");
  const [, number, slug = ""] = /^(?!\d{4}-?\d\d-?\d\d)(\d{1,6})(?:[-_ ]+(.*))?$/.exec(stem) ?? [
    undefined,
    undefined,
    stem,
  ];
  return { kind, number: number === undefined ? null : padded(number), slug: slug.toLowerCase() || null };
}

export function referenceText({ kind, number, slug }: Reference): string {
  return [kind === "adr" ? "ADR" : "Research", number, slug].filter(Boolean).join("-");
}
