import { type Project, pagePath } from "../../project/config.js";
import { type DataFolder, fileIn, NOTES_FILE, RUN_FILE } from "../../project/data-folders.js";
import { commitOfLine, pathsAt } from "../../project/git.js";
import { isStored } from "../../records/page-record.js";
import { readReference } from "../../records/references.js";
import type { Tree } from "../../records/tree.js";
import { present } from "../../support/collections.js";
import { lineAt } from "../../support/text.js";
import { occurrencesIn } from "./occurrences.js";

export interface Edit {
  path: string;
  before: Buffer;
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

/** The slug of the only holder that existed when this line was committed. */
function slugByGit(root: string, path: string, line: number, holders: string[]): string | null | undefined {
  const commit = commitOfLine(root, path, line);
  const [only, other] = commit ? pathsAt(root, commit, holders) : [];
  return only && !other ? readReference(only, "digest").slug : undefined;
}

/** What must change in each data folder's run.yaml and notes, and in the digests that were written by hand. */
export function planEdits(
  project: Project,
  folders: DataFolder[],
  tree: Tree,
  { folder, number, rivals }: Renumbering,
): { edits: Edit[]; ambiguities: Ambiguity[] } {
  const { files, config } = project;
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
        ? (slugByGit(files.root, path, line, [folder.path, ...rivals]) ?? lastBuilt)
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
  return { edits, ambiguities };
}
