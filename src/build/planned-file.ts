import { posix } from "node:path";
import { decode, type ProjectFiles } from "../project/files.js";
import { contentMark } from "../records/note-links.js";
import { authorshipOf } from "../records/stamp.js";
import { InputError } from "../support/errors.js";

/** A file that a build must change. */
export interface PlannedFile {
  path: string;
  /** Null removes it. */
  content: string | Buffer | null;
  /** Its text now; null if it is missing or not text. */
  current: string | null;
}

export interface Wanted {
  path: string;
  content: string | Buffer;
}

/** What to do with the text of a file that is not ours to overwrite. */
interface Remedies {
  edited: string;
  handWritten: string;
  /** The command that overwrites this file, and as little else as possible. */
  force: string;
}

export function removalOf(path: string): PlannedFile {
  return { path, content: null, current: null };
}

/** The changes that bring these files up to date. Throws instead of planning to lose somebody's text. */
export function changesFor(files: ProjectFiles, wanted: Wanted[], remedies: Remedies, force: boolean): PlannedFile[] {
  return wanted.flatMap(({ path, content }): PlannedFile[] => {
    if (!files.exists(path)) return [{ path, content, current: null }];
    // An attachment's name holds its checksum, so one that exists is the same or is somebody's edit.
    if (typeof content !== "string") return [];
    const current = files.textIfAny(path);
    if (current === content) return [];
    const authorship = authorshipOf(current);
    if (authorship === "generated" || force || current.trim() === "") return [{ path, content, current }];
    const conflict = /^<{7} /m.test(current) ? "it has merge conflicts. Settle those in the data folders" : null;
    const problem =
      authorship === "edited"
        ? `it was edited by hand. ${remedies.edited}`
        : `it was written by hand. ${remedies.handWritten}`;
    throw new InputError(`not overwritten, because ${conflict ?? problem}, then run "${remedies.force}".`, path);
  });
}

/** Charts and attachments that are ours, unedited, and no longer wanted. */
export function leftoversIn(files: ProjectFiles, folder: string, wanted: Wanted[]): PlannedFile[] {
  const unwanted = files
    .list(folder)
    .filter((entry) => entry.isFile())
    .map(({ name }) => posix.join(folder, name))
    .filter((path) => !wanted.some((file) => file.path === path));
  const isOurs = (path: string, bytes: Buffer): boolean =>
    posix.parse(path).name.endsWith(`-${contentMark(bytes)}`) || authorshipOf(decode(bytes, false)) === "generated";
  return unwanted.filter((path) => isOurs(path, files.bytes(path))).map(removalOf);
}
