import { posix } from "node:path";
import { pagePath } from "../../project/config.js";
import { type DataFolder, folderAt } from "../../project/data-folders.js";
import { isWithin } from "../../project/files.js";
import { historyFilePath } from "../../records/history-file.js";
import { distinctBy, present } from "../../support/collections.js";
import type { Plan } from "../plan.js";
import { patternOf } from "../standing/input-files.js";

/** The data folders, present or gone, that these changed files belong to. */
export function foldersTouched(changed: string[], { project: { config }, shelf }: Plan): DataFolder[] {
  const below = (parent: string): string[] =>
    changed.flatMap((path) => /^([^./][^/]*)\//.exec(posix.relative(`/${parent}`, `/${path}`))?.[1] ?? []);
  const names = new Set([...below(config.data), ...below(posix.join(config.research, "assets"))]);
  const paths = new Set(changed);
  const existing = shelf.folders.filter(
    ({ id, path }) => names.has(id) || names.has(posix.basename(path)) || paths.has(pagePath(config, id)),
  );
  const inData = present(below(config.data).map((name) => folderAt(posix.join(config.data, name))));
  return distinctBy([...existing, ...inData], ({ path }) => path);
}

/** A refresh stores a digest's measurements anew, but any loss in them is one that the base had too. */
export function isRemeasured(folder: DataFolder, changed: string[], { project, shelf }: Plan): boolean {
  const borrowed = shelf.pageOf(folder)?.origin.borrowed ?? [];
  const isData = (path: string): boolean =>
    !path.endsWith(".md") && (isWithin(path, folder.path) || borrowed.includes(patternOf(path)));
  return changed.includes(historyFilePath(project.config, folder)) && changed.some(isData);
}
