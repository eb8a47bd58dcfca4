import { applyChanges } from "../../build/apply.js";
import { type Renaming, renamedIn, withOrigin } from "../../build/standing/amend.js";
import { ageOf, Shelf } from "../../build/standing/shelf.js";
import { pagePath } from "../../project/config.js";
import { isWithin } from "../../project/files.js";
import { restamped } from "../../records/stamp.js";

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
      pages.map((page) => ({ path: page.path, content: contentOf(page), current: null })),
    );
  };
}
