// What a digest concluded before and concludes now, and who relies on it.
import type { Figure } from "../model/figure.js";
import type { Project } from "../project/config.js";
import { type DataFolder, fileIn, folderNamed, NOTES_FILE } from "../project/data-folders.js";
import { decode } from "../project/files.js";
import { type PrintedFigures, splitFigureName } from "../records/figures-file.js";
import type { Library } from "../records/library.js";
import { nameOf } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import { MENTION, type Reference, readReference } from "../records/references.js";
import { readCitation } from "../study/citations.js";
import { distinct, groupBy } from "../support/collections.js";
import { fold, lineAt } from "../support/text.js";
import { reprinted } from "./printed-figures.js";

export interface Difference {
  /** As notes cite it. */
  name: string;
  /** The variant and workload, where there are several. */
  scope: string;
  kernel: string | null;
  what: string;
  before: Figure | null;
  after: Figure | null;
}

export interface Conclusions {
  verdict: string | null;
  figures: PrintedFigures;
  /** An early page states only some of its figures. */
  isPartial: boolean;
}

export interface RestingAdr {
  name: string | null;
  title: string;
  status: string | null;
}

const NANOSECONDS: Record<string, number> = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9 };
const NO_CONCLUSION = /^gpu\.|(?:^|\.)sweep\.(?!(?:.*\.)?best$)|\.(?:name|line|lineText)$/;

/** A time, an amount, or the ratio that a change stands for. Null for a word. */
function sizeOf(name: string, text = ""): number | null {
  const [, digits, unit = ""] = /^([+−]?[\d.,]+) ?(.*)$/.exec(text) ?? [];
  const amount = Number(digits?.replace("−", "-").replaceAll(",", ""));
  return digits ? (name.endsWith(".change") ? 1 + amount / 100 : amount * (NANOSECONDS[unit] ?? 1)) : null;
}

const isWord = (text: string | undefined): boolean => /^(?:[A-Za-z`]|$)/.test(text ?? "");

function describe(name: string, { figures }: Conclusions): Pick<Difference, "scope" | "kernel" | "what"> {
  const [prefix, last] = splitFigureName(name);
  const parts = prefix.split(".").filter(Boolean);
  const kernel = figures.get(`${prefix}name`)?.slice(1, -1) ?? null;
  const isTotal = parts.at(-1) === "total";
  const what = isTotal ? `kernel time${last === "time" ? "" : ` ${last}`}` : last === "best" ? "best setting" : last;
  return { scope: (kernel || isTotal ? parts.slice(0, -1) : parts).join(", "), kernel, what };
}

/** Words first, the broadest on top, then key figures that moved by more than the margin, in percent. */
export function differences(old: Conclusions, now: Conclusions, margin: number): Difference[] {
  const changed = distinct([...now.figures.keys(), ...old.figures.keys()]).flatMap((name) => {
    const [before, after] = [old.figures.get(name), now.figures.get(name)];
    if ((before ?? "") === (after ?? "") || NO_CONCLUSION.test(name)) return [];
    const isOneSided = before === undefined || after === undefined;
    if (isWord(before) && isWord(after)) {
      // A kernel that comes or goes is told once, by its class.
      const isTold =
        name.endsWith(".cause") && [old, now].some(({ figures }) => figures.has(`${name.slice(0, -5)}class`));
      return isOneSided && (old.isPartial || now.isPartial || isTold)
        ? []
        : [{ name, before, after, rank: name.split(".").length }];
    }
    const [a, b] = [sizeOf(name, before), sizeOf(name, after)];
    // An end-to-end figure is known by its runs.
    const isKey = /\.(?:time|change)$/.test(name) || now.figures.has(`${name}.runs`);
    const hasMoved = isKey && a && b && Math.abs(b / a - 1) * 100 > margin;
    return hasMoved ? [{ name, before, after, rank: /(?:^|\.)total\./.test(name) ? 100 : 101 }] : [];
  });
  const isTold = changed.some(
    ({ name, before, after }) => /^(?:[^.]+\.)?verdict$/.test(name) && before === old.verdict && after === now.verdict,
  );
  const verdict = { name: "verdict", before: old.verdict ?? undefined, after: now.verdict ?? undefined, rank: 0 };
  return [...(old.verdict === now.verdict || isTold ? [] : [verdict]), ...changed]
    .sort((a, b) => a.rank - b.rank)
    .map(({ name, before, after }) => ({
      name,
      ...describe(name, now.figures.has(name) ? now : old),
      before: before === undefined ? null : reprinted(before || "none"),
      after: after === undefined ? null : reprinted(after || "none"),
    }));
}

/** `former` is the folder that a moved or removed digest had, which frozen ADRs still cite. */
export function adrsRestingOn(
  record: DocRecord | undefined,
  library: Library,
  former: DataFolder | null = null,
): RestingAdr[] {
  const was = former && readReference(former.id, "digest");
  const isIt = ({ kind, number, slug }: Reference): boolean =>
    kind === "digest" && number === was?.number && (slug === null || slug === was.slug);
  const frozen = was ? library.records.filter(({ kind, cites }) => kind === "adr" && cites.some(isIt)) : [];
  return distinct([...(record ? library.restingOn(record) : []), ...frozen]).map(restingAdr);
}

export const restingAdr = (adr: DocRecord): RestingAdr => ({ name: nameOf(adr), title: adr.title, status: adr.status });

interface Citing {
  folder: DataFolder;
  path: string;
  line: number;
  digest: string;
  /** Empty for a mention. */
  figure: string;
}

function citationsOf(project: Project, folder: DataFolder): Citing[] {
  const path = fileIn(project, folder, NOTES_FILE);
  if (!path) return [];
  const notes = decode(project.files.bytes(path), false);
  const at = ({ index }: RegExpExecArray): Pick<Citing, "folder" | "path" | "line"> => ({
    folder,
    path,
    line: lineAt(notes, index),
  });
  return [
    ...[...notes.matchAll(/\{\{ *(.+?) *\}\}/g)].map((match) => {
      const { digest, name } = readCitation(match[1] ?? "");
      return { ...at(match), digest: digest ?? folder.id, figure: fold(name) };
    }),
    ...[...notes.matchAll(MENTION)].flatMap((match) =>
      match[2] ? [{ ...at(match), digest: match[2], figure: "" }] : [],
    ),
  ];
}

/** For a digest, the lines of any notes that cite a changed figure, and the other notes that cite it at all. */
export function citersIn(
  project: Project,
  folders: DataFolder[],
): (cited: DataFolder, changed: Difference[]) => string[] {
  let byNumber: Map<number, Citing[]> | undefined;
  return (cited, changed) => {
    byNumber ??= groupBy(
      folders.flatMap((folder) => citationsOf(project, folder)),
      ({ digest }) => Number.parseInt(digest, 10),
    );
    const names = new Set(changed.map(({ name }) => fold(name)));
    const own = byNumber.get(Number(cited.number))?.filter(({ digest }) => folderNamed([cited], digest)) ?? [];
    return [...groupBy(own, ({ path }) => path)].flatMap(([path, citations]) => {
      const lines = distinct(citations.filter(({ figure }) => names.has(figure)).map(({ line }) => `${path}:${line}`));
      return lines.length > 0 || citations[0].folder.id === cited.id ? lines : [path];
    });
  };
}
