import { posix } from "node:path";
import { applyChanges } from "../../build/apply.js";
import { withOrigin } from "../../build/standing/amend.js";
import { ageOf, Shelf } from "../../build/standing/shelf.js";
import { pagePath } from "../../project/config.js";
import type { DataFolder } from "../../project/data-folders.js";
import { isWithin } from "../../project/files.js";
import { withRecordFields } from "../../records/page-record.js";
import { restamped } from "../../records/stamp.js";
import { escapeRegExp } from "../../support/text.js";

interface Renaming {
  from: DataFolder;
  to: DataFolder;
}

function renamedIn(page: string, path: string, { from, to }: Renaming): string {
  const name = new RegExp(String.raw`(?<![\dA-Za-z]|ADR-|adrs?/)${escapeRegExp(from.id)}(?![\w-])`, "g");
  const linkText = new RegExp(
    String.raw`\b${from.number}\b(?=[^[\]\n]*\]\((?:[^()\s]*/)?${escapeRegExp(to.id)}\.md)`,
    "g",
  );
  const heading = posix.basename(path, ".md") === to.id ? new RegExp(`(?<=^# .*?)${from.number}`) : /(?!)/;
  const renamed = page.replace(name, to.id).replace(linkText, to.number).replace(heading, to.number);
  // A bare number that a rival digest keeps is still linked by its old number.
  const isMeant = page.includes(`(${from.id}.md`) && !renamed.includes(`](${from.number}-`);
  return withRecordFields(renamed, (fields) => {
    const lists = ["cites", "summarises", "supersedes", "supersededBy"].filter((key) => isMeant && fields[key]);
    const follow = (typed: string): string => (typed === from.number ? to.number : typed);
    return Object.fromEntries(lists.map((key) => [key, (fields[key] as string[]).map(follow)]));
  });
}

/**
 * A new number is no reason to analyse a page of another release again. This notes which of them stand,
 * and returns the step that carries them over once the files have moved.
 */
export function carryingOver(shelf: Shelf, renaming: Renaming, edited: string[]): () => void {
  const { project } = shelf;
  const pages = shelf.folders.flatMap((before) => {
    const page = shelf.pageOf(before);
    if (!page || ageOf(page) === "current") return [];
    const folder = before === renaming.from ? renaming.to : before;
    const path = pagePath(project.config, folder.id);
    const text = renamedIn(page.text, path, renaming);
    const isTouched = text !== page.text || edited.some((file) => isWithin(file, before.path));
    return isTouched && shelf.standingPage(before) ? [{ folder, path, text }] : [];
  });
  return () => {
    const after = new Shelf(project, []);
    const contentOf = ({ text, folder }: (typeof pages)[number]): string => restamped(withOrigin(text, folder, after));
    applyChanges(
      project.files,
      pages.map((page) => ({ path: page.path, content: contentOf(page) })),
    );
  };
}
