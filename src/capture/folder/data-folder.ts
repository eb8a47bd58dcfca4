import { existsSync, mkdirSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { Document, isMap, isScalar, visit } from "yaml";
import type { Project } from "../../project/config.js";
import { type DataFolder, listDataFolders, padded } from "../../project/data-folders.js";
import type { RunSpec } from "../../project/run-schema.js";
import { writeWhole } from "../../project/whole-file.js";
import { readTree } from "../../records/tree.js";
import { PACKAGE_ROOT } from "../../setup/package-root.js";
import { InputError } from "../../support/errors.js";
import { slugify } from "../../support/text.js";

const NOTES = "## Question\n\n## Findings\n\n## Recommendations\n\n## Alternatives explored\n\n## Open questions\n";

/** A folder for a new digest, under the number given or the one after the highest in use. It is not created yet. */
export function freeFolder(project: Project, title: string, given: string | undefined): DataFolder {
  const { folders } = listDataFolders(project);
  const tree = readTree(project, folders);
  const pages = tree.orphans.map((path) => ({ path, number: /^\d+/.exec(posix.basename(path))?.[0] ?? null }));
  const taken = [
    ...folders,
    ...pages,
    ...[...tree.handWritten, ...tree.excluded].filter(({ kind }) => kind === "digest"),
  ];
  const number = padded(given ?? Math.max(0, ...taken.map((entry) => Number(entry.number))) + 1);
  const rival = taken.find((entry) => entry.number === number);
  if (rival)
    throw new InputError(`number ${number} is taken by ${rival.path}. Leave out --number to get the next free one.`);
  const id = `${number}-${
    slugify(title.toLowerCase(), "-")
      .replace(/^(.{20,48})-.{8,}$/, "$1")
      .slice(0, 60) || "digest"
  }`;
  return { id, number, path: posix.join(project.config.data, id) };
}

/** Fails if the folder is there, so nothing is ever overwritten. Returns its absolute path. */
export function createFolder({ files, config }: Project, folder: DataFolder): string {
  mkdirSync(files.locate(config.data), { recursive: true });
  mkdirSync(files.locate(folder.path));
  return files.locate(folder.path);
}

export function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export const YAML_STYLE = { lineWidth: 0, flowCollectionPadding: false };

/** Lists of plain values and a setting's parameters go on one line, as people type them. */
function asYaml(spec: RunSpec): string {
  const document = new Document(spec);
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar);
    },
    Pair(_, { key, value }) {
      if (String(key) !== "parameters" || !isMap(value)) return;
      value.flow = true;
      for (const { value: item } of value.items)
        if (isScalar(item) && Number(item.value).toString() === item.value) item.value = Number(item.value);
    },
  });
  return document.toString(YAML_STYLE);
}

/** Writes or replaces run.yaml. Notes that are there already are left alone. */
export function writeDescription({ files }: Project, folder: DataFolder, spec: RunSpec): void {
  const at = files.locate(folder.path);
  const schema = join(PACKAGE_ROOT, "schemas", "run.schema.json");
  // A path outside the project would hold a home folder, and be wrong on other machines.
  const editorHint = relative(files.root, schema).startsWith("..")
    ? ""
    : `# yaml-language-server: $schema=${relative(at, schema).replaceAll("\\", "/")}\n`;
  writeWhole(join(at, "run.yaml"), editorHint + asYaml(spec));
  if (!existsSync(join(at, "notes.md"))) writeWhole(join(at, "notes.md"), NOTES);
}
