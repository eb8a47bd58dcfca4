import type { DataFolder } from "../../project/data-folders.js";
import { figuresFilePath } from "../../records/figures-file.js";
import type { DocRecord } from "../../records/records.js";
import type { Plan } from "../plan.js";
import { adrsRestingOn, type RestingAdr } from "./adrs.js";
import { citersIn } from "./citers.js";
import { type DifferenceView, differenceView } from "./difference-view.js";
import { differences, withoutRepeats } from "./differences.js";
import { type Conclusions, conclusionsOnPage } from "./on-page.js";

interface Changes {
  differences: DifferenceView[];
  citers: string[];
}

export interface ChangedDigest extends Changes {
  record: DocRecord;
  adrs: RestingAdr[];
}

/** Compares what a digest once concluded with what it will after this plan. */
export function comparerFor(plan: Plan): (folder: DataFolder, old: Conclusions | undefined) => Changes {
  const { project, shelf, templates } = plan;
  const citersOf = citersIn(project, shelf.folders);
  return (folder, old) => {
    const now = plan.conclusionsOf(folder);
    if (!old || !now) return { differences: [], citers: [] };
    const all = differences(old, now, project.config.thresholds.margin);
    const names = all.map(({ name }) => name);
    return {
      differences: withoutRepeats(all, now).map((one) =>
        differenceView(one, now.figures.has(one.name) ? now : old, templates),
      ),
      citers: names.length > 0 ? citersOf(folder, names) : [],
    };
  };
}

/** Where the pages that a plan would write conclude otherwise than those on disk. Call it before they are written. */
export function changedDigests(plan: Plan): ChangedDigest[] {
  const { project, shelf, library } = plan;
  const written = new Set(plan.changes.map(({ path }) => path));
  const compare = comparerFor(plan);
  return plan.digests.flatMap(({ record, study: { folder } }) => {
    if (!written.has(record.path) && !written.has(figuresFilePath(project.config, folder))) return [];
    const changes = compare(folder, conclusionsOnPage(shelf, folder));
    return changes.differences.length > 0 ? { ...changes, record, adrs: adrsRestingOn(record, library) } : [];
  });
}
