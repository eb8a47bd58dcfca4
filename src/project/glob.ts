import { type Dirent, readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { type GlobOptions, globSync, isDynamicPattern } from "tinyglobby";
import { distinct, remember } from "../support/collections.js";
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

/** Folders that were listed already, with their entries by each start of a name that ends before a separator. */
export type Listings = Map<string, Map<string, Dirent[]>>;

const SEPARATOR = /[-_.]/g;
const PLAIN_START = /^[\p{L}\p{N} =,_.-]*/u;

/** The entries that may fit a pattern's last part, so that thousands of patterns do not each search the whole folder. */
function entriesFor(files: ProjectFiles, folder: string, part: string, listings: Listings): Dirent[] {
  const byStart = remember(listings, folder, () => {
    const index = new Map<string, Dirent[]>();
    const absolute = files.locate(folder);
    for (const entry of statSync(absolute, { throwIfNoEntry: false })?.isDirectory() ? linksAsFiles(absolute) : [])
      for (const end of distinct([0, ...[...entry.name.matchAll(SEPARATOR)].map((found) => found.index)]))
        remember(index, entry.name.slice(0, end), () => []).push(entry);
    return index;
  });
  const start = PLAIN_START.exec(part)?.[0] ?? "";
  return byStart.get(start.replace(/[-_.]?[^-_.]*$/, ""))?.filter(({ name }) => name.startsWith(start)) ?? [];
}

/** The files that a pattern names, relative to `folder`. A link among them is checked when it is read. */
export function matching(
  files: ProjectFiles,
  folder: string,
  pattern: string,
  listings: Listings = new Map(),
): string[] {
  const parts = pattern.split("/");
  const firstWild = parts.findIndex((part) => isDynamicPattern(part));
  const fixed = parts.slice(0, firstWild < 0 ? -1 : firstWild).join("/") || (pattern.startsWith("/") ? "/" : ".");
  const wild = parts.slice(firstWild);
  const base = posix.isAbsolute(fixed) ? fixed : posix.join(folder, fixed);
  const candidates = firstWild === parts.length - 1 ? entriesFor(files, base, wild.join(), listings) : null;
  if (candidates?.length === 0) return [];
  // The fixed part is checked before anything is listed, and the rest can only go down.
  const cwd = files.locate(base);
  if (/\.\.|[{,(|]\//.test(wild.join("/"))) return [];
  if (firstWild < 0 || files.exists(posix.join(folder, pattern)))
    return files.exists(posix.join(folder, pattern)) ? [posix.normalize(pattern)] : [];
  const list = (path: string): Dirent[] => candidates ?? linksAsFiles(path);
  const fs = { readdirSync: list } as unknown as NonNullable<GlobOptions["fs"]>;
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
