import { posix } from "node:path";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import type { Config } from "./config.js";

/** A source file as a page names it. */
export interface SourceFile {
  file: string;
  /** It is a path in the project, and not only a file's name. */
  inProject: boolean;
}

/**
 * Turns the compiler's paths into the project's: the longest end of each that is a file there, else a file of that name
 * among `sources`, else the bare name. No folder of the machine that compiled it remains.
 */
export function sourceFileFinder(
  exists: (path: string) => boolean,
  sources: string[] = [],
): (path: string) => SourceFile {
  const found = new Map<string, SourceFile>();
  const isThere = (path: string): boolean => {
    try {
      return exists(path);
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  };
  return (path) =>
    remember(found, path, () => {
      const parts = posix
        .normalize(path.replaceAll("\\", "/"))
        .split("/")
        .filter((part) => part !== "" && part !== "..");
      const name = parts.at(-1) ?? path;
      const listed = sources.map((source) => posix.normalize(source.replaceAll("\\", "/")));
      const [named, rival] = listed.filter((source) => posix.basename(source) === name);
      const file = parts.map((_, at) => parts.slice(at).join("/")).find(isThere) ?? (rival ? undefined : named);
      return { file: file ?? name, inProject: file !== undefined };
    });
}

export function sourceUrl({ repository, branch }: Config, path: string, commit?: string): string | null {
  const inside = posix.normalize(path.replaceAll("\\", "/"));
  return repository === null || /^(?:\.\.|\/)/.test(inside) ? null : `${repository}/blob/${commit ?? branch}/${inside}`;
}
