import type { Figure } from "../model/figure.js";
import type { Project } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { remember } from "../support/collections.js";
import { metricsCitedBy } from "./citations.js";
import { type Description, readSpec } from "./description.js";
import { findFigure } from "./figures.js";
import type { Progress } from "./from-files.js";
import { loadStudy, type Study } from "./from-folder.js";

/** The studies of one build. */
export class Studies {
  private readonly loaded = new Map<string, Promise<Study>>();

  constructor(
    private readonly project: Project,
    private readonly onProgress?: Progress | undefined,
  ) {}

  /** With its notes, and the metrics that they cite. */
  described(description: Description): Promise<Study> {
    const study = loadStudy(this.project, description, { onProgress: this.onProgress });
    this.loaded.set(description.folder.id, study);
    return study;
  }

  of(folder: DataFolder): Promise<Study> {
    return remember(this.loaded, folder.id, async () => this.described(readSpec(this.project, folder)));
  }

  /** A metric that the digest itself has no use for takes another reading of its captures. */
  async figure(folder: DataFolder, name: string): Promise<Figure | undefined> {
    const study = await this.of(folder);
    const options = { extras: metricsCitedBy(name), onProgress: this.onProgress };
    return (
      findFigure(study.analysis, name) ?? findFigure((await loadStudy(this.project, study, options)).analysis, name)
    );
  }
}
