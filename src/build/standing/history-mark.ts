// Joining thousands of digests into a history takes seconds, so its page records what it was made from.
import { posix } from "node:path";
import { decode } from "../../project/files.js";
import { historyFilePath, historyFileText } from "../../records/history-file.js";
import { isStored, spell } from "../../records/page-record.js";
import type { DocRecord } from "../../records/records.js";
import { authorshipOf } from "../../records/stamp.js";
import { VERSION } from "../../support/version.js";
import { fingerprintOf } from "./fingerprints.js";
import { ownTemplates } from "./settings.js";
import type { Shelf } from "./shelf.js";

function textAt({ project: { files } }: Shelf, path: string): string {
  return files.exists(path) ? decode(files.bytes(path), false) : "";
}

export function historyMark(shelf: Shelf, generated: DocRecord[]): string {
  const { project, fingerprints } = shelf;
  const digests = generated.map((record) => {
    const { path, date, status, workstream, supersedes, measurements } = record;
    const folder = { id: posix.basename(path, ".md"), number: "", path: "" };
    const text = isStored(record)
      ? textAt(shelf, historyFilePath(project.config, folder))
      : measurements
        ? historyFileText(measurements)
        : "";
    return [path, date, status, workstream, supersedes.map(spell), fingerprintOf(text.slice(text.indexOf("\n{")))];
  });
  return fingerprintOf(JSON.stringify([VERSION, project.config, fingerprints.ofFiles(ownTemplates(project)), digests]));
}

/** Whether the history page has this mark, no edit, and all its charts. */
export function historyStands(shelf: Shelf, mark: string): boolean {
  const { files, config } = shelf.project;
  const page = config.history ? textAt(shelf, posix.join(config.research, config.history)) : "";
  const charts = page.match(/(?<=\]\()assets\/history\/[^)]+/g) ?? [];
  return (
    page.includes(mark) &&
    authorshipOf(page) === "generated" &&
    charts.every((chart) => files.exists(posix.join(config.research, chart)))
  );
}
