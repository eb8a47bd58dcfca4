import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type { ProjectFiles } from "../project/files.js";
import { writeWhole } from "../project/whole-file.js";
import { asInputError } from "../support/errors.js";
import type { PlannedFile } from "./planned-file.js";

/** Each file is replaced whole or not at all. */
export function applyChanges(files: ProjectFiles, changes: Pick<PlannedFile, "path" | "content">[]): void {
  for (const { path, content } of changes) {
    const absolute = files.locate(path);
    try {
      mkdirSync(dirname(absolute), { recursive: true });
      if (content === null) rmSync(absolute);
      else writeWhole(absolute, content, path);
    } catch (error) {
      throw asInputError(error, path);
    }
  }
}
