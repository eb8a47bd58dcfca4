import { posix } from "node:path";
import type { Templates } from "../pages/markdown/templates.js";
import { type Overview, overviewOf } from "../pages/overview.js";
import { overviewPath, type Project } from "../project/config.js";
import type { Library } from "../records/library.js";
import type { DocRecord } from "../records/records.js";
import { authorshipOf, stamped } from "../records/stamp.js";
import { present } from "../support/collections.js";
import { historyChanges, historyHref } from "./history-page.js";
import { changesFor, leftoversIn, type PlannedFile, removalOf } from "./planned-file.js";
import type { RebuildOptions } from "./standing/due.js";
import { historyMark, historyStands } from "./standing/history-mark.js";
import type { Shelf } from "./standing/shelf.js";

/** What must change in the index or the decisions page. The latter exists only where there are ADRs. */
function listChanges(
  { files, config }: Project,
  overview: Overview & { historyPage: string | null },
  templates: Templates,
  name: "index" | "decisions",
  force: boolean,
): PlannedFile[] {
  const hasDecisions =
    config.decisions !== false &&
    (overview.decisions.length + overview.withoutEvidence > 0 ||
      files.exists(posix.join(config.research, config.decisions)));
  const path = overviewPath(config, name);
  if (path === null || (name === "decisions" && !hasDecisions)) return [];
  const page = templates.render(name, { ...overview, decisionsPage: hasDecisions && config.decisions });
  const remedies = {
    force: "ncu-digest build --force",
    edited: `Move that text to a copy of the template, ${posix.join(config.templates, name)}.hbs`,
    handWritten: `To keep it, set "${name}: ${name === "index" ? "digests" : "evidence"}.md" or "${name}: false" in ncu-digest.yaml. To replace it, save what you need`,
  };
  const content = stamped(page, "Edit the data folders and ADRs, not this file.");
  return changesFor(files, [{ path, content }], remedies, force);
}

/** The index, the decisions page and the history page are planned apart, so that each can fail alone. */
export type OverviewStep = () => PlannedFile[];

function listSteps(
  project: Project,
  library: Library,
  generated: DocRecord[],
  templates: Templates,
  force: boolean,
): OverviewStep[] {
  const overview = { ...overviewOf(library, project.config.research), historyPage: historyHref(project, generated) };
  return (["index", "decisions"] as const).map((name) => () => listChanges(project, overview, templates, name, force));
}

export function committedOverviews(
  shelf: Shelf,
  library: Library,
  generated: DocRecord[],
  templates: Templates,
  options: RebuildOptions,
): OverviewStep[] {
  const { project, tree } = shelf;
  const force = Boolean(options.force) && !options.only?.length;
  const mark = historyMark(shelf, generated);
  const lists = listSteps(project, library, generated, templates, force);
  if (!(options.force || options.prove || options.refresh) && historyStands(shelf, mark)) return lists;
  return [
    ...lists,
    () => historyChanges(project, generated, templates, { force, hasOrphans: tree.orphans.length > 0, mark }),
  ];
}

/** The overview pages and charts that a site gains. */
export function siteOverviews(
  project: Project,
  library: Library,
  generated: DocRecord[],
  templates: Templates,
): PlannedFile[] {
  return [
    ...listSteps(project, library, generated, templates, false).flatMap((step) => step()),
    ...historyChanges(project, generated, templates, { force: false, hasOrphans: true, mark: "" }),
  ].filter(({ content }) => content !== null);
}

/** The committed overview pages of a project that now leaves them to its site. */
export function retiredOverviews({ files, config }: Project): PlannedFile[] {
  const pages = present((["index", "decisions", "history"] as const).map((page) => overviewPath(config, page)));
  return [
    ...pages.filter((path) => authorshipOf(files.textIfAny(path)) === "generated").map(removalOf),
    ...leftoversIn(files, posix.join(config.research, "assets", "history"), []),
  ];
}
