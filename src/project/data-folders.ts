import { posix } from "node:path";
import { InputError } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import type { Project } from "./config.js";

export interface DataFolder {
  /** `0734-adm-hotpath`: the page's name too. */
  id: string;
  number: string;
  path: string;
}

export const RUN_FILE = /^run\.ya?ml$/i;
export const NOTES_FILE = /^notes\.md$/i;
const FOLDER_NAME = /^(\d{1,6})[-_]([A-Za-z0-9][\w.-]*)$/;

export function padded(number: string | number): string {
  return String(Number(number)).padStart(4, "0");
}

export function folderAt(path: string): DataFolder | null {
  const [, number, slug] = FOLDER_NAME.exec(posix.basename(path)) ?? [];
  return number === undefined ? null : { id: `${padded(number)}-${slug}`, number: padded(number), path };
}

/** The data folders, and an error for each folder that has a run.yaml but no usable name. */
export function listDataFolders({ files, config }: Project): { folders: DataFolder[]; errors: InputError[] } {
  const folders: DataFolder[] = [];
  const errors: InputError[] = [];
  for (const entry of files.list(config.data).filter((candidate) => !candidate.isFile())) {
    const path = posix.join(config.data, entry.name);
    const folder = folderAt(path);
    // An existing data folder may hold other things, such as `2026-05-logs`.
    const holdsRun = (): boolean => files.list(path).some(({ name }) => RUN_FILE.test(name));
    if (folder && (entry.isSymbolicLink() || !/^\d{4}-\d\d(?:-|$)/.test(entry.name) || holdsRun()))
      folders.push(folder);
    else if (entry.isDirectory() && holdsRun()) {
      errors.push(
        new InputError(
          "a data folder is named with a number and a slug without spaces, such as 0734-adm-hotpath",
          path,
        ),
      );
    }
  }
  return { folders, errors };
}

function bareName(typed: string): string {
  return posix.basename(typed.replaceAll("\\", "/")).replace(/^research-|\.md$/gi, "");
}

function foldersNamed(folders: DataFolder[], typed: string): DataFolder[] {
  const name = bareName(typed);
  const given = /^\d+$/.test(name) ? padded(name) : null;
  return folders.filter(({ id, number, path }) => id === name || number === given || path.endsWith(`/${name}`));
}

/** The one folder that `0734`, `734`, `0734-slug` or `data/0734-slug/` means. */
export function folderNamed(folders: DataFolder[], typed: string): DataFolder | undefined {
  const [found, rival] = foldersNamed(folders, typed);
  return rival ? undefined : found;
}

export function findFolder(folders: DataFolder[], typed: string): DataFolder {
  const found = folderNamed(folders, typed);
  if (found) return found;
  const rivals = foldersNamed(folders, typed).map(({ id }) => id);
  if (rivals.length > 0)
    throw new InputError(`"${typed}" may mean ${rivals.join(" or ")}. Name it by number and slug.`);
  const name = bareName(typed);
  const ids = /^\d+$/.test(name) ? [] : folders.map(({ id }) => id);
  throw new InputError(`there is no data folder for "${typed}".${suggest(name, ids)}`);
}

/** The file of this name in the folder, whatever its case. */
export function fileIn({ files }: Project, folder: DataFolder, pattern: RegExp): string | null {
  const [name] = files
    .names(folder.path)
    .filter((other) => pattern.test(other))
    .sort();
  return name ? posix.join(folder.path, name) : null;
}

/** That file's text; empty if there is none. */
export function textIn(project: Project, folder: DataFolder, pattern: RegExp): string {
  return project.files.textIfAny(fileIn(project, folder, pattern));
}
