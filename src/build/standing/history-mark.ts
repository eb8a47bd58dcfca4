// Joining thousands of digests into a history takes seconds, so its page records what it was made from.
import { posix } from "node:path";
import { overviewPath, type Project } from "../../project/config.js";
import { historyFilePath, historyFileText } from "../../records/history-file.js";
import { isStored, storedName } from "../../records/page-record.js";
import type { DocRecord } from "../../records/records.js";
import { authorshipOf } from "../../records/stamp.js";
import { fingerprintOf } from "../../support/fingerprint.js";
import { VERSION } from "../../support/version.js";
import { ownTemplates } from "./settings.js";
import type { Shelf } from "./shelf.js";

/** Its history file from the JSON on, which is the same whether it is stored or fresh. */
function measuredText({ files, config }: Project, record: DocRecord): string {
  const folder = { id: posix.basename(record.path, ".md"), number: "", path: "" };
  const fresh = (): string => (record.measurements ? historyFileText(record.measurements) : "");
  const text = isStored(record) ? files.textIfAny(historyFilePath(config, folder)) : fresh();
  return text.slice(text.indexOf("\n{"));
}

export function historyMark(shelf: Shelf, generated: DocRecord[]): string {
  const { project, fingerprints } = shelf;
  const digests = generated.map((record) => {
    const { path, date, status, workstream, supersedes } = record;
    return [path, date, status, workstream, supersedes.map(storedName), fingerprintOf(measuredText(project, record))];
  });
  return fingerprintOf(JSON.stringify([VERSION, project.config, fingerprints.ofFiles(ownTemplates(project)), digests]));
}

/** Whether the history page has this mark, no edit, and all its charts. */
export function historyStands(shelf: Shelf, mark: string): boolean {
  const { files, config } = shelf.project;
  const page = files.textIfAny(overviewPath(config, "history"));
  const charts = page.match(/(?<=\]\()assets\/history\/[^)]+/g) ?? [];
  return (
    page.includes(mark) &&
    authorshipOf(page) === "generated" &&
    charts.every((chart) => files.exists(posix.join(config.research, chart)))
  );
}
