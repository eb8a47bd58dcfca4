import { figuresFilePath } from "../records/figures-file.js";
import type { DocRecord } from "../records/records.js";
import { conclusionsOnPage } from "./cited-figures.js";
import { adrsRestingOn, citersIn, type Difference, differences, type RestingAdr } from "./conclusions.js";
import type { Plan } from "./plan.js";

export interface ChangedConclusions {
  record: DocRecord;
  differences: Difference[];
  adrs: RestingAdr[];
  citers: string[];
}

/** Where the pages that a plan would write conclude otherwise than those on disk. Call it before they are written. */
export function changedConclusions(plan: Plan): ChangedConclusions[] {
  const { project, shelf, library } = plan;
  const written = new Set(plan.changes.map(({ path }) => path));
  const citersOf = citersIn(project, shelf.folders);
  const hasNewFigures = ({ record, study }: Plan["digests"][number]): boolean =>
    written.has(record.path) || written.has(figuresFilePath(project.config, study.folder));
  return plan.digests.filter(hasNewFigures).flatMap(({ record, study: { folder } }) => {
    const [old, now] = [conclusionsOnPage(shelf, folder), plan.conclusionsOf(folder)];
    const found = old && now ? differences(old, now, project.config.thresholds.margin) : [];
    if (found.length === 0) return [];
    return { record, differences: found, adrs: adrsRestingOn(record, library), citers: citersOf(folder, found) };
  });
}
