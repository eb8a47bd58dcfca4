import { type Dirent, existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { decoderFor } from "../input/text/lines.js";
import { asInputError, InputError, systemCode } from "../support/errors.js";
import { naturalOrder } from "../support/text.js";

const MOST_TEXT_BYTES = 20_000_000;

/** The only way to a project's files. Paths are relative to its root, with forward slashes. */
export class ProjectFiles {
  readonly root: string;

  constructor(root: string) {
    this.root = realpathSync(root);
  }

  /** The absolute path, once it is sure that no `..` or link leads out of the project. */
  locate(path: string): string {
    const absolute = resolve(this.root, path);
    this.requireInside(absolute, path);
    try {
      let existing = absolute;
      while (!lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing);
      this.requireInside(realpathSync.native(existing), path);
    } catch (error) {
      throw systemCode(error) === "ENOENT" ? new InputError("this is a broken link", path) : asInputError(error, path);
    }
    return absolute;
  }

  exists(path: string): boolean {
    return existsSync(this.locate(path));
  }

  bytes(path: string, mostBytes = MOST_TEXT_BYTES): Buffer {
    const absolute = this.locate(path);
    try {
      if (statSync(absolute).size > mostBytes)
        throw new InputError(`over the limit of ${mostBytes} bytes for this kind of file`);
      return readFileSync(absolute);
    } catch (error) {
      throw asInputError(error, path);
    }
  }

  /** Text that goes onto a page, so bytes that are not text are refused instead of replaced. */
  text(path: string, mostBytes?: number): string {
    const bytes = this.bytes(path, mostBytes);
    try {
      return decode(bytes, true);
    } catch {
      throw new InputError("this is not UTF-8 text. Save it with the encoding UTF-8.", path);
    }
  }

  /** Text that is only searched or compared, so nothing is refused. Empty if the file is not there. */
  textIfAny(path: string | null): string {
    return path !== null && this.exists(path) ? decode(this.bytes(path), false) : "";
  }

  /** Sorted, without hidden entries; empty if the folder is not there. */
  list(folder: string): Dirent[] {
    return this.entries(folder).sort((a, b) => naturalOrder(a.name, b.name));
  }

  /** The same in any order, which is quicker. */
  names(folder: string): string[] {
    return this.entries(folder).map(({ name }) => name);
  }

  /** Every Markdown file below a folder, with its text. Links are not followed. */
  *pages(folder: string, skip: (folder: string) => boolean): Generator<{ path: string; text: string }> {
    const absolute = this.locate(folder);
    for (const entry of this.list(folder)) {
      const path = folder === "." ? entry.name : `${folder}/${entry.name}`;
      if (entry.isDirectory() && entry.name !== "node_modules" && !skip(path)) yield* this.pages(path, skip);
      else if (entry.isFile() && /\.md$/i.test(entry.name))
        yield { path, text: decode(readFileSync(`${absolute}${sep}${entry.name}`), false) };
    }
  }

  private entries(folder: string): Dirent[] {
    const absolute = this.locate(folder);
    if (!existsSync(absolute)) return [];
    try {
      return readdirSync(absolute, { withFileTypes: true }).filter(({ name }) => !name.startsWith("."));
    } catch (error) {
      throw asInputError(error, folder);
    }
  }

  private requireInside(absolute: string, path: string): void {
    const inside = relative(this.root, absolute);
    const parts = inside.split(sep);
    if (parts[0] === ".." || isAbsolute(inside)) {
      throw new InputError("this leads outside the project. Copy the file into the project instead.", path);
    }
    // `.git/config` and `.env` hold credentials, and `.git/hooks` and `.github` hold commands.
    if (parts.some((part) => part.startsWith(".")))
      throw new InputError("this leads to a hidden file or folder, which is never used", path);
  }
}

export function isWithin(path: string, folder: string): boolean {
  return folder === "." || path === folder || path.startsWith(`${folder}/`);
}

/** Line endings become `\n`, so that Git's settings change no page. */
export function decode(bytes: Uint8Array, fatal: boolean): string {
  const text = decoderFor(bytes, { fatal }).decode(bytes);
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}
