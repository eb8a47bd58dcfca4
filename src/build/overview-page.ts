import { posix } from "node:path";
import type { Templates } from "../pages/markdown/templates.js";
import { type Overview, overviewOf } from "../pages/overview.js";
import type { Project } from "../project/config.js";
import { decode } from "../project/files.js";
import type { Library } from "../records/library.js";
import type { DocRecord } from "../records/records.js";
import { authorshipOf, stamped } from "../records/stamp.js";
import { historyChanges, historyHref } from "./history-page.js";
import { changesFor, leftoversIn, type PlannedFile } from "./planned-file.js";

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
  const file = config[name];
  if (file === false || (name === "decisions" && !hasDecisions)) return [];
  const page = templates.render(name, { ...overview, decisionsPage: hasDecisions && config.decisions });
  const remedies = {
    force: "ncu-digest build --force",
    edited: `Move that text to a copy of the template, ${posix.join(config.templates, name)}.hbs`,
    handWritten: `To keep it, set "${name}: ${name === "index" ? "digests" : "evidence"}.md" or "${name}: false" in ncu-digest.yaml. To replace it, save what you need`,
  };
  const content = stamped(page, "Edit the data folders and ADRs, not this file.");
  return changesFor(files, [{ path: posix.join(config.research, file), content }], remedies, force);
}

/** One step for each of the index, the decisions page and the history page, so that each can fail alone. */
export function overviewSteps(
  project: Project,
  library: Library,
  generated: DocRecord[],
  templates: Templates,
  options: { force: boolean; hasOrphans: boolean; mark: string; keepsHistory: boolean },
): (() => PlannedFile[])[] {
  const overview = { ...overviewOf(library, project.config.research), historyPage: historyHref(project, generated) };
  return [
    () => listChanges(project, overview, templates, "index", options.force),
    () => listChanges(project, overview, templates, "decisions", options.force),
    () => (options.keepsHistory ? [] : historyChanges(project, generated, templates, options)),
  ];
}

/** The committed overview pages of a project that now leaves them to its site. */
export function retiredOverviews({ files, config }: Project): PlannedFile[] {
  const pages = [config.index, config.decisions, config.history]
    .flatMap((name) => (name ? [posix.join(config.research, name)] : []))
    .filter((path) => files.exists(path) && authorshipOf(decode(files.bytes(path), false)) === "generated");
  return [
    ...pages.map((path) => ({ path, content: null, current: null })),
    ...leftoversIn(files, posix.join(config.research, "assets", "history"), []),
  ];
}
