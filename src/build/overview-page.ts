import { posix } from "node:path";
import type { Templates } from "../pages/markdown/templates.js";
import type { Overview } from "../pages/overview.js";
import type { Project } from "../project/config.js";
import { stamped } from "../records/stamp.js";
import { changesFor, type PlannedFile } from "./planned-file.js";

/** What must change in the index or the decisions page. The latter exists only where there are ADRs. */
export function overviewChanges(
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
  const page = templates.render(name, {
    ...overview,
    decisionsPage: hasDecisions && config.decisions,
  });
  const remedies = {
    force: "ncu-digest build --force",
    edited: `Move that text to a copy of the template, ${posix.join(config.templates, name)}.hbs`,
    handWritten: `To keep it, set "${name}: ${name === "index" ? "digests" : "evidence"}.md" or "${name}: false" in ncu-digest.yaml. To replace it, save what you need`,
  };
  return changesFor(
    files,
    [
      {
        path: posix.join(config.research, file),
        content: stamped(page, "Edit the data folders and ADRs, not this file."),
      },
    ],
    remedies,
    force,
  );
}
