import type { Project } from "../project/config.js";
import { type DataFolder, findFolder, folderNamed } from "../project/data-folders.js";
import { groupBy, remember } from "../support/collections.js";
import { citationsIn, metricsCitedBy } from "./citations.js";
import { type Description, readSpec } from "./description.js";
import type { Progress } from "./from-files.js";
import { loadStudy, type Study } from "./from-folder.js";

/** The studies of one build. Each is read once, with every metric that the digests being built cite from it. */
export class Studies {
  private readonly loaded = new Map<string, Promise<Study>>();
  private readonly described: Map<string, Description>;
  private readonly cited: Map<string | undefined, { name: string }[]>;

  constructor(
    private readonly project: Project,
    private readonly folders: DataFolder[],
    building: Description[],
    private readonly onProgress: Progress | undefined,
  ) {
    this.described = new Map(building.map((description) => [description.folder.id, description]));
    const foreign = building.flatMap(({ notes }) => citationsIn(notes)).filter(({ digest }) => digest !== null);
    this.cited = groupBy(foreign, ({ digest }) => folderNamed(folders, digest ?? "")?.id);
  }

  of(folder: DataFolder): Promise<Study> {
    return remember(this.loaded, folder.id, async () =>
      loadStudy(this.project, this.described.get(folder.id) ?? readSpec(this.project, folder), {
        extras: this.cited.get(folder.id)?.flatMap(({ name }) => metricsCitedBy(name)),
        onProgress: this.onProgress,
      }),
    );
  }

  /** By number or folder name. */
  named(typed: string): Promise<Study> {
    return this.of(findFolder(this.folders, typed));
  }
}
