import { type Project, pagePath } from "../../project/config.js";
import { type DataFolder, fileIn, NOTES_FILE, RUN_FILE } from "../../project/data-folders.js";
import { commitOfLine, pathsAt } from "../../project/git.js";
import { MEANINGS_HEADER, meaningsPath, UNKNOWN } from "../../records/meanings.js";
import { isStored, storedName } from "../../records/page-record.js";
import { isBare, type Reference, readReference } from "../../records/references.js";
import type { Tree } from "../../records/tree.js";
import { distinct, present } from "../../support/collections.js";
import { lineAt } from "../../support/text.js";
import { occurrencesIn, type Subject } from "./occurrences.js";

export interface Edit {
  path: string;
  /** Null for a new file. */
  before: Buffer | null;
  after: Buffer;
}

/** A bare number that could mean either of its holders. */
export interface Ambiguity {
  path: string;
  line: number;
  text: string;
}

interface Renumbering {
  folder: DataFolder;
  number: string;
  /** The paths of the other folders and pages that have its old number. */
  rivals: string[];
}

/** One that gives the same bytes back, so that a file keeps its line endings and its mark. */
function encodingOf(bytes: Buffer): BufferEncoding {
  if (bytes[0] === 0xff) return "utf16le";
  return Buffer.from(bytes.toString()).equals(bytes) ? "utf8" : "latin1";
}

/** The only holder that existed when this line was committed. */
function holderByGit(root: string, path: string, line: number, holders: string[]): Reference | undefined {
  const commit = commitOfLine(root, path, line);
  const [only, other] = commit ? pathsAt(root, commit, holders) : [];
  return only && !other ? readReference(only, "digest") : undefined;
}

/** Notes what each ADR means by the bare number, since a later build may have no Git to ask. */
function planMeanings(
  { files, config }: Project,
  tree: Tree,
  subject: Subject,
  { folder, number, rivals }: Renumbering,
): Edit[] {
  const own = readReference(folder.id, "digest");
  const nameOf = (meant: Reference | undefined): string =>
    meant
      ? storedName({ kind: "digest", slug: meant.slug, number: meant.slug === own.slug ? number : meant.number })
      : UNKNOWN;
  const isOld = (cited: Reference): boolean =>
    cited.kind === "digest" && isBare(cited) && cited.number === folder.number;
  const added = tree.handWritten
    .filter(({ kind, cites }) => kind === "adr" && cites.some(isOld))
    .flatMap(({ path }) => {
      const text = files.text(path);
      const holders = occurrencesIn(path, text, subject)
        .filter((found) => found.isBare)
        .map(({ start }) =>
          rivals.length > 0 ? holderByGit(files.root, path, lineAt(text, start), [folder.path, ...rivals]) : own,
        );
      return distinct(holders.length > 0 ? holders.map(nameOf) : [UNKNOWN]).map(
        (name) => `${folder.number} ${name} ${path}\n`,
      );
    });
  const path = meaningsPath(config);
  const kept = files.textIfAny(path);
  if (!kept && added.length === 0) return [];
  const text =
    (kept || MEANINGS_HEADER).replaceAll(` ${storedName(own)} `, ` ${nameOf(own)} `).replace(/\n?$/, "\n") +
    added.join("");
  return text === kept
    ? []
    : [{ path, before: files.exists(path) ? files.bytes(path) : null, after: Buffer.from(text) }];
}

/** What must change in each data folder's run.yaml and notes, and in the digests that were written by hand. */
export function planEdits(
  project: Project,
  folders: DataFolder[],
  tree: Tree,
  renumbering: Renumbering,
): { edits: Edit[]; ambiguities: Ambiguity[] } {
  const { files, config } = project;
  const { folder, number, rivals } = renumbering;
  const { slug } = readReference(folder.id, "digest");
  const subject = { folder, config, rivals: rivals.map((path) => readReference(path, "digest")) };
  const edits: Edit[] = [];
  const ambiguities: Ambiguity[] = [];
  const citers = [
    ...folders.map((citer) => ({
      page: tree.generated.get(pagePath(config, citer.id)),
      paths: present([RUN_FILE, NOTES_FILE].map((name) => fileIn(project, citer, name))),
    })),
    ...tree.handWritten
      .filter(({ kind, cites }) => kind === "digest" && cites.some((cited) => cited.number === folder.number))
      .map(({ path }) => ({ page: undefined, paths: [path] })),
  ];
  for (const { page, paths } of citers) {
    const lastBuilt = isStored(page)
      ? page.meant.find((meant) => meant.kind === "digest" && meant.number === folder.number)?.slug
      : undefined;
    const slugOfBare = (path: string, line: number): string | null | undefined =>
      rivals.length > 0
        ? (holderByGit(files.root, path, line, [folder.path, ...rivals])?.slug ?? lastBuilt)
        : (lastBuilt ?? slug);
    for (const path of paths) {
      const before = files.bytes(path);
      const encoding = encodingOf(before);
      const text = before.toString(encoding);
      let [edited, at] = ["", 0];
      for (const { start, end, isBare, takesSlug } of occurrencesIn(path, text, subject)) {
        const line = lineAt(text, start);
        const meant = isBare ? slugOfBare(path, line) : slug;
        if (meant === undefined) ambiguities.push({ path, line, text: text.split("\n")[line - 1]?.trim() ?? "" });
        // The next build has no Git to ask, so the other holder gets its slug unless the page already knows it.
        const pin = meant && meant !== lastBuilt && takesSlug ? `-${meant}` : "";
        edited += text.slice(at, start) + (meant === slug ? number : text.slice(start, end) + pin);
        at = end;
      }
      const after = Buffer.from(edited + text.slice(at), encoding);
      if (!after.equals(before)) edits.push({ path, before, after });
    }
  }
  for (const edit of planMeanings(project, tree, subject, renumbering)) {
    edits.push(edit);
    for (const [at, text] of edit.after.toString().split("\n").entries())
      if (text.startsWith(`${folder.number} ${UNKNOWN} `)) ambiguities.push({ path: edit.path, line: at + 1, text });
  }
  return { edits, ambiguities };
}
