import { focusOf } from "../pages/digest.js";
import { pagePath } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { storedMeasurements } from "../records/history-file.js";
import { Library } from "../records/library.js";
import { isStored } from "../records/page-record.js";
import type { DocRecord } from "../records/records.js";
import { measurementsOf } from "../study/history-measurements.js";
import type { Studies } from "../study/studies.js";
import { present } from "../support/collections.js";
import { ignoreInputError } from "./ignore-input-error.js";
import { ageOf, type Shelf } from "./standing/shelf.js";

/** The records on the shelf, with fresh ones in place of their pages. */
export class RecordsOfBuild {
  private readonly folders: Map<string, DataFolder>;
  private readonly asked = new Set<DocRecord>();

  constructor(
    private readonly shelf: Shelf,
    private readonly studies: Studies,
  ) {
    this.folders = new Map(shelf.folders.map((folder) => [pagePath(shelf.project.config, folder.id), folder]));
  }

  library(fresh: { record: DocRecord }[] = []): Library {
    const { tree, project } = this.shelf;
    const records = new Map([...tree.generated, ...fresh.map(({ record }) => [record.path, record] as const)]);
    const generated = present([...this.folders.keys()].map((path) => records.get(path)));
    return new Library([...generated, ...tree.handWritten], tree.excluded, project.config);
  }

  /** The generated digests of a library, with their measurements. */
  generatedIn({ records }: Library): Promise<DocRecord[]> {
    return this.measured(records.filter(({ path }) => this.folders.has(path)));
  }

  /** Adds the measurements of stored pages, which are read only when something needs them. */
  async measured(records: DocRecord[]): Promise<DocRecord[]> {
    for (const page of records.filter(isStored)) {
      const folder = this.folders.get(page.path);
      if (!folder || this.asked.has(page)) continue;
      this.asked.add(page);
      page.measurements = storedMeasurements(this.shelf.project, folder);
      if (page.measurements || ageOf(page) === "current") continue;
      // Release 0.1.0 stored none. Its page stands even if today's release cannot read its folder.
      const study = await this.studies.of(folder).catch(ignoreInputError);
      page.measurements = study && measurementsOf(study, { focus: focusOf(study.analysis) });
    }
    return records;
  }
}
