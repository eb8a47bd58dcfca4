import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type { PlannedFile } from "../plan/planned-file.js";
import type { ProjectFiles } from "../project/files.js";
import { asInputError } from "../support/errors.js";
import { writeWhole } from "./whole-file.js";

/** Each file is replaced whole or not at all. */
export function applyChanges(files: ProjectFiles, changes: PlannedFile[]): void {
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
