import type { Project } from "../project/config.js";
import { type DataFolder, fileIn, RUN_FILE } from "../project/data-folders.js";
import { type RunSpec, runSchema } from "../project/run-schema.js";
import { readYaml, type YamlFile } from "../project/yaml/yaml-file.js";
import { type Notes, parseNotes } from "../records/notes/notes.js";
import { InputError } from "../support/errors.js";

/** What people wrote in a data folder. Reading it touches no capture. */
export interface Description {
  folder: DataFolder;
  spec: YamlFile<RunSpec>;
  notes: Notes | null;
}

const MOST_NOTES_BYTES = 1_000_000;

/** Leaves notes.md unread, so that a mistake in it does not matter. */
export function readSpec(project: Project, folder: DataFolder): Description {
  const path = fileIn(project, folder, RUN_FILE);
  if (!path)
    throw new InputError(
      "there is no run.yaml. The least it holds:\n    title: Blur at 1080p\n    date: 2027-01-02",
      folder.path,
    );
  return { folder, spec: readYaml(project.files, path, runSchema), notes: null };
}

export function readDescription(project: Project, folder: DataFolder): Description {
  const { spec } = readSpec(project, folder);
  const path = fileIn(project, folder, /^notes\.md$/i);
  return { folder, spec, notes: path ? parseNotes(path, project.files.text(path, MOST_NOTES_BYTES)) : null };
}
