import type { DataFolder } from "../../project/data-folders.js";
import { type PrintedFigures, storedFigures } from "../../records/figures-file.js";
import { storedMeasurements } from "../../records/history-file.js";
import { earlyFigures } from "../early/figures.js";
import type { Shelf } from "../standing/shelf.js";

export interface Conclusions {
  verdict: string | null;
  figures: PrintedFigures;
  /** An early page states only some of its figures. */
  isPartial: boolean;
}

/** Undefined where the folder has no page. */
export function conclusionsOnPage(shelf: Shelf, folder: DataFolder): Conclusions | undefined {
  const page = shelf.pageOf(folder);
  const stored = page && storedFigures(shelf.project, folder);
  return (
    page && {
      verdict: page.verdict,
      figures: stored ?? earlyFigures(page, storedMeasurements(shelf.project, folder)),
      isPartial: !stored,
    }
  );
}
