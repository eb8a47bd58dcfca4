import { assetFolder } from "../../project/config.js";
import type { DataFolder } from "../../project/data-folders.js";
import { ProjectFiles } from "../../project/files.js";
import { exportPaths, pathsAt } from "../../project/git.js";
import { figuresFilePath } from "../../records/figures-file.js";
import { historyFilePath } from "../../records/history-file.js";
import { meaningsPath } from "../../records/meanings.js";
import { distinctBy } from "../../support/collections.js";
import type { Plan } from "../plan.js";
import { Shelf } from "../standing/shelf.js";

/** The records of a commit, with the run.yaml and the figures of these folders. */
export function shelfAt(commit: string, touched: DataFolder[], { project, shelf }: Plan, scratch: string): Shelf {
  const { files, config } = project;
  const wanted = touched
    .flatMap((folder) => [
      `${folder.path}/run.yaml`,
      `${folder.path}/run.yml`,
      figuresFilePath(config, folder),
      historyFilePath(config, folder),
    ])
    .concat(meaningsPath(config));
  const assets = `${assetFolder(config, { id: "" })}/`;
  const isWanted = (path: string): boolean =>
    wanted.includes(path) || (/\.md$/i.test(path) && !path.startsWith(assets) && !path.startsWith(`${config.data}/`));
  const root = exportPaths(files.root, commit, [config.data, config.research, config.adrs], isWanted, scratch);
  const there = new Set(pathsAt(files.root, commit, [`${config.data}/`]));
  const folders = distinctBy([...shelf.folders, ...touched], ({ path }) => path).filter(({ path }) => there.has(path));
  return new Shelf({ files: new ProjectFiles(root), config }, folders);
}
