import { posix } from "node:path";
import type { Course } from "../history/course.js";
import { historyOf } from "../history/history.js";
import { courseChart } from "../pages/charts/course.js";
import { historyView } from "../pages/history-view.js";
import type { Templates } from "../pages/markdown/templates.js";
import type { Project } from "../project/config.js";
import { decode } from "../project/files.js";
import { measuredDigests } from "../records/history-file.js";
import { hrefFrom } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import { hasStamp, stamped } from "../records/stamp.js";
import { slugify } from "../support/text.js";
import { changesFor, leftoversIn, type PlannedFile, type Wanted } from "./planned-file.js";

const ADVICE = "Edit the data folders, not this file.";

/** The history page's path. Null if it is turned off, or somebody's own page has its name. */
function historyPath({ files, config }: Project): string | null {
  if (config.history === false || [config.index, config.decisions].includes(config.history)) return null;
  const path = posix.join(config.research, config.history);
  return !files.exists(path) || hasStamp(decode(files.bytes(path), false)) ? path : null;
}

/** How other pages link to the history page. Null where these digests give none. */
export function historyHref(project: Project, digests: DocRecord[]): string | null {
  const path = digests.some(({ measurements }) => measurements) ? historyPath(project) : null;
  return path && hrefFrom(project.config.research, path);
}

/** What must change in the history page and its charts. `digests` are the generated ones. */
export function historyChanges(
  project: Project,
  digests: DocRecord[],
  templates: Templates,
  { force, hasOrphans, mark }: { force: boolean; hasOrphans: boolean; mark: string },
): PlannedFile[] {
  const { files, config } = project;
  const [path, stored] = [historyPath(project), measuredDigests(digests)];
  const folder = posix.join(config.research, "assets", "history");
  // A page that was turned off still shows its charts, until it is deleted.
  if (path === null) return hasOrphans ? [] : leftoversIn(files, folder, []);
  if (stored.length === 0 && !files.exists(path)) return [];
  const charts: Wanted[] = [];
  const chartOf = (course: Course): string | null => {
    const svg = courseChart(course);
    if (svg === null) return null;
    const stem = posix.join(folder, slugify(course.kernel.toLowerCase(), "-").slice(0, 60) || "kernel");
    const chart = charts.some((other) => other.path === `${stem}.svg`) ? `${stem}_${charts.length}.svg` : `${stem}.svg`;
    charts.push({ path: chart, content: stamped(svg, ADVICE) });
    return hrefFrom(config.research, chart);
  };
  const view = historyView(historyOf(stored), {
    config,
    isPage: true,
    chartOf,
    unbuilt: digests.length - stored.length,
  });
  const wanted = [
    ...charts,
    { path, content: stamped(templates.render("history", view), `${ADVICE} Inputs ${mark}.`) },
  ];
  const remedies = {
    force: "ncu-digest build --force",
    edited: `Move that text to a copy of the template, ${posix.join(config.templates, "history")}.hbs`,
    handWritten: "Move it elsewhere",
  };
  return [...changesFor(files, wanted, remedies, force), ...leftoversIn(files, folder, wanted)];
}
