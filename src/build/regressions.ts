import { reviewOf } from "../history/regressions.js";
import { type RegressionView, regressionView, type UncomparedView, uncomparedView } from "../pages/history-view.js";
import { pagePath } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { measuredDigests } from "../records/history-file.js";
import type { Plan } from "./plan.js";

/** How these digests stand to what was last adopted, for the summary and the gate alike. */
export async function reviewIn(
  { project, records, library }: Plan,
  folders: DataFolder[],
): Promise<{ regressions: RegressionView[]; uncompared: UncomparedView[]; isJudged: boolean }> {
  const { regressions, uncompared, isJudged } = reviewOf(
    folders.length > 0 ? measuredDigests(await records.generatedIn(library)) : [],
    folders.map(({ id }) => pagePath(project.config, id)),
  );
  return { regressions: regressions.map(regressionView), uncompared: uncompared.map(uncomparedView), isJudged };
}
