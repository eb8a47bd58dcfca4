import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { PlannedFile } from "../plan/planned-file.js";
import type { ProjectFiles } from "../project/files.js";
import { asInputError } from "../support/errors.js";

/** Each file is replaced whole or not at all. */
export function applyChanges(files: ProjectFiles, changes: PlannedFile[]): void {
  for (const { path, content } of changes) {
    const absolute = files.locate(path);
    try {
      mkdirSync(dirname(absolute), { recursive: true });
      if (content === null) rmSync(absolute);
      // No fsync: it would be most of a large build's time, and a page lost to a power cut is built again.
      else writeFileAtomic.sync(absolute, content, { fsync: false });
    } catch (error) {
      throw asInputError(error, path);
    }
  }
}
