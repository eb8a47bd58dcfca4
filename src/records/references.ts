import { padded } from "../project/data-folders.js";

export type RecordKind = "adr" | "digest";

/** How one document points at another. */
export interface Reference {
  kind: RecordKind;
  /** Padded to four digits. An ADR's may have a series or a letter: `CE-0001`, `0040a`. */
  number: string | null;
  slug: string | null;
  /** The path or file name, where one was given. */
  path?: string;
}

/** `ADR-0743`, `ADR 743`, `ADR-040a`, `ADR-CE-001`, `Research-0738-cross-metric`. "Research 2026" is most often a year. */
export const MENTION =
  /\b(?:ADR(?:-(?=[A-Z]{1,6}-\d{3})|[-‑– _]?(?=\d))((?:[A-Z]{1,6}-)?\d{1,6}[a-h]?)|Research(?:[-‑–_]| (?=0))(\d{1,6}))(?!\w|[.,]\d|-\d\d-\d\d)((?:-[a-z0-9]+)*)/gi;

// A leading date is not a number, and nor is the start of a slug such as `3d-tiles` or `use-128-threads`.
const NAMES: Record<RecordKind, RegExp> = {
  adr: /^(?:[Aa][Dd][Rr][-_ #]*|#)?(?!\d{4}-?\d\d-?\d\d)((?:(?:[A-Z]{1,6}|(?<=-)[a-z]{1,6}(?=-0))-)?\d{3,6}[a-hA-H]?|(?<=.)\d{1,2}[a-h]|\d{1,6})(?:[-_ ]+(.*))?$/,
  digest: /^(?:research[-_ #]*|#)?(?!\d{4}-?\d\d-?\d\d)(\d{1,6})(?:[-_ ]+(.*))?$/i,
};

/** One spelling for each ID. */
export function normalNumber(id: string): string {
  if (/^\d{4}$/.test(id)) return id;
  const [, series = "", digits = "", letter = ""] = /^(\D*)(\d+)(.*)/.exec(id) ?? [];
  return series.toUpperCase() + padded(digits) + letter.toLowerCase();
}

/** A record's place in time, as far as its number tells. */
export function ordinalOf({ number }: Reference): number | null {
  return number === null ? null : Number(number) || Number(number.replace(/\D/g, ""));
}

export function mentionReference({ 1: adr, 2: digest = "", 3: slug = "" }: RegExpMatchArray): Reference {
  return {
    kind: adr ? "adr" : "digest",
    number: normalNumber(adr ?? digest),
    slug: slug.slice(1).toLowerCase() || null,
  };
}

/** The ID as it is written in a name or a path, and the rest. */
export function splitName(name: string, kind: RecordKind): { id: string | undefined; rest: string } {
  const stem = name.replace(/\/$/, "").replace(/^.*\/|\.md$/gi, "");
  const [, id, rest = ""] = NAMES[kind].exec(stem) ?? [undefined, undefined, stem];
  return { id, rest };
}

/** Reads `0743`, `ADR-0743`, `0743-cut-registers`, `cut-registers`, a file's name or its path. */
export function readReference(typed: string, kind: RecordKind): Reference {
  const name = typed.trim().replaceAll("\\", "/");
  const { id, rest } = splitName(name, kind);
  const reference = { kind, number: id === undefined ? null : normalNumber(id), slug: rest.toLowerCase() || null };
  if (/\.md$/i.test(name)) return { ...reference, path: name };
  return /\/./.test(name) ? { ...reference, path: `${name.replace(/\/$/, "")}.md` } : reference;
}

/** A number with nothing to tell which of its holders, past or present, is meant. */
export function isBare({ slug, path }: Reference): boolean {
  return slug === null && path === undefined;
}

export function referenceText({ kind, number, slug }: Reference): string {
  return [kind === "adr" ? "ADR" : "Research", number, slug].filter(Boolean).join("-");
}

/** `ADR-0743`, whatever the slug. */
export function numberText(reference: Reference): string {
  return referenceText({ ...reference, slug: null });
}
