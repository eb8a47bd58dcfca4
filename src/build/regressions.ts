import { historyOf } from "../history/history.js";
import type { MeasuredDigest } from "../history/measurements.js";
import { slowerThanAdopted } from "../history/regressions.js";
import { type RegressionView, regressionView } from "../pages/history-view.js";
import { pagePath } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { measuredDigests } from "../records/history-file.js";
import type { Plan } from "./plan.js";
import { type Uncompared, uncompared } from "./uncompared.js";

const pagesOf = ({ project }: Plan, folders: DataFolder[]): string[] =>
  folders.map(({ id }) => pagePath(project.config, id));

async function measuredIn({ records, library }: Plan): Promise<MeasuredDigest[]> {
  return measuredDigests(await records.generatedIn(library));
}

/** What is slower in these digests than where it was last adopted, the largest loss first. */
export async function regressionsIn(plan: Plan, folders: DataFolder[]): Promise<RegressionView[]> {
  return folders.length > 0
    ? slowerThanAdopted(await measuredIn(plan), pagesOf(plan, folders)).map(regressionView)
    : [];
}

export async function uncomparedIn(plan: Plan, folders: DataFolder[]): Promise<Uncompared[]> {
  return folders.length > 0 ? uncompared(await measuredIn(plan), pagesOf(plan, folders)) : [];
}

/** Whether any of these digests measures something that an earlier one did. */
export async function followsAnother(plan: Plan, folders: DataFolder[]): Promise<boolean> {
  const pages = new Set(pagesOf(plan, folders));
  const { series, figures } = historyOf(await measuredIn(plan));
  return [...series, ...figures].some(({ points }) =>
    points.some(({ page }) => pages.has(page) && page !== points[0]?.page),
  );
}
