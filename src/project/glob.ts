import { type Dirent, readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { type GlobOptions, globSync, isDynamicPattern } from "tinyglobby";
import { InputError } from "../support/errors.js";
import { naturalOrder } from "../support/text.js";
import type { ProjectFiles } from "./files.js";

/** What editors, merges and downloads leave beside a file. */
export const LEFTOVER = /\.(?:bak|backup|orig|old|rej|swp|tmp|part)\d*(?:\.(?:csv|tsv|txt|log|gz))*$|~$|(?:^|\/)~\$/i;

/** The glob would either skip links or follow them out of the project, so it is shown them as files. */
function linksAsFiles(folder: string): Dirent[] {
  return readdirSync(folder, { withFileTypes: true }).map((entry) =>
    entry.isSymbolicLink() ? Object.assign(entry, { isFile: () => true, isSymbolicLink: () => false }) : entry,
  );
}

/** The files that a pattern names, relative to `folder`. A link among them is checked when it is read. */
export function matching(files: ProjectFiles, folder: string, pattern: string): string[] {
  const parts = pattern.split("/");
  const firstWild = parts.findIndex((part) => isDynamicPattern(part));
  const fixed = parts.slice(0, firstWild < 0 ? -1 : firstWild).join("/") || (pattern.startsWith("/") ? "/" : ".");
  const wild = parts.slice(firstWild);
  // The fixed part is checked before anything is listed, and the rest can only go down.
  const cwd = files.locate(posix.isAbsolute(fixed) ? fixed : posix.join(folder, fixed));
  if (/\.\.|[{,(|]\//.test(wild.join("/"))) return [];
  if (firstWild < 0 || files.exists(posix.join(folder, pattern)))
    return files.exists(posix.join(folder, pattern)) ? [posix.normalize(pattern)] : [];
  const fs = { readdirSync: linksAsFiles } as unknown as NonNullable<GlobOptions["fs"]>;
  const find = (depth: number): string[] =>
    globSync(wild.slice(0, depth).join("/"), { cwd, fs, followSymbolicLinks: false, expandDirectories: false });
  const linkedFolder = wild
    .slice(1)
    .flatMap((_, at) => find(at + 1))
    .find((path) => statSync(join(cwd, path), { throwIfNoEntry: false })?.isDirectory());
  if (linkedFolder)
    throw new InputError(
      `"${pattern}" does not search linked folders. Give this one a pattern that starts with its name.`,
      posix.join(folder, fixed, linkedFolder),
    );
  return find(wild.length)
    .filter((file) => !LEFTOVER.test(file) || LEFTOVER.test(pattern))
    .map((file) => posix.join(fixed, file))
    .sort(naturalOrder);
}
