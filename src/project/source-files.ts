import { posix } from "node:path";
import { normalPath } from "../identity/whose-file.js";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import type { Config } from "./config.js";

/** A source file as a page names it. */
export interface SourceFile {
  file: string;
  /** It is a path in the project, and not only a file's name. */
  inProject: boolean;
}

/** Starts the stored name of a file that is not the project's, so that it is never taken for one that is. */
export const OUTSIDE = "…/";
/** Software is installed there. A file of the project that ends alike is another file. */
const INSTALLED = /^\/(?:opt|usr(?!\/src\/))\//;

/**
 * Turns the compiler's paths into the project's: the longest end of each that is a file there, else a file of that name
 * among `sources`, else the bare name. No folder of the machine that compiled it remains, and no two paths become one.
 * `agrees` can tell from their contents that the project's file is, or is not, the compiler's.
 */
export function sourceFileFinder(
  exists: (path: string) => boolean,
  sources: string[] = [],
  agrees = (path: string, file: string): boolean => !INSTALLED.test(path) || sources.includes(file),
): (path: string) => SourceFile {
  const found = new Map<string, SourceFile>();
  const taken = new Set<string>();
  const isThere = (path: string): boolean => {
    try {
      return exists(path);
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  };
  function inProject(path: string): string | undefined {
    const parts = path.split("/").filter((part) => part !== "" && part !== "..");
    const named = sources.map(normalPath).filter((source) => posix.basename(source) === parts.at(-1));
    const fitting = named.filter((file) => agrees(path, file));
    const ends = parts.map((_, at) => parts.slice(at).join("/"));
    return ends.find((file) => isThere(file) && agrees(path, file)) ?? (fitting.length === 1 ? fitting[0] : undefined);
  }
  const findNormal = (path: string): SourceFile => {
    const own = path.startsWith(OUTSIDE) ? undefined : inProject(path);
    const name = own ?? posix.basename(path);
    let file = name;
    for (let number = 2; own === undefined && taken.has(file); number++) file = `${name} (${number})`;
    taken.add(file);
    return { file, inProject: own !== undefined };
  };
  return (path) => remember(found, normalPath(path), () => findNormal(normalPath(path)));
}

export function sourceUrl({ repository, branch }: Config, path: string, commit?: string): string | null {
  const inside = normalPath(path);
  return repository === null || /^(?:\.\.|\/)/.test(inside) ? null : `${repository}/blob/${commit ?? branch}/${inside}`;
}
