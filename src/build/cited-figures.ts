// What a page cites from a standing digest has the value that the standing page was reviewed with.
import type { Figure } from "../model/figure.js";
import { type DataFolder, fileIn, folderNamed, NOTES_FILE } from "../project/data-folders.js";
import type { PrintedFigures } from "../records/figures-file.js";
import { isEarly, type StoredPage } from "../records/page-record.js";
import { readCitation } from "../study/citations.js";
import type { Studies } from "../study/studies.js";
import { distinct, remember } from "../support/collections.js";
import { fold } from "../support/text.js";
import { conclusionsOnPage } from "./conclusions/on-page.js";
import { citationsPrinted } from "./early/citations.js";
import { isRecorded, printed, reprinted } from "./printed-figures.js";
import { ageOf, type Shelf } from "./standing/shelf.js";

/** By exact name; else without regard to case and separators, if only one fits. */
function lookUp(figures: PrintedFigures, name: string): string | undefined {
  if (figures.has(name)) return figures.get(name);
  const [only, second] = distinct([...figures].filter(([other]) => fold(other) === fold(name)).map(([, text]) => text));
  return second === undefined ? only : undefined;
}

/** Each citation in a digest's notes with what its page printed for it. An early page did not record them. */
function citationsOn(shelf: Shelf, citer: DataFolder): [citation: string, printed: string][] {
  const page = shelf.pageOf(citer);
  if (!page) return [];
  const path = isEarly(page) && fileIn(shelf.project, citer, NOTES_FILE);
  if (!path) return Object.entries(page.origin.cited);
  const notes = shelf.inputsStand(citer) ? shelf.project.files.text(path) : shelf.early.past.textThen(page.path, path);
  return [...citationsPrinted(notes ?? "", page.text)];
}

export class CitedFigures {
  private readonly stored = new Map<string, PrintedFigures>();
  private readonly citedBefore = new Map<string, Map<string, string>>();

  constructor(
    private readonly shelf: Shelf,
    private readonly studies: Studies,
    /** The page of a digest that this build does not analyse. */
    private readonly keptPage: (folder: DataFolder) => StoredPage | undefined,
  ) {}

  /** `doubt` is set where today's analysis had to stand in for a figure that the reviewed page does not show. */
  async of(
    source: DataFolder,
    name: string,
    citer: DataFolder,
  ): Promise<{ figure?: Figure | undefined; doubt?: string }> {
    const page = this.keptPage(source);
    const isOfOtherRelease = page !== undefined && ageOf(page) !== "current";
    const text =
      (page && lookUp(this.storedBy(source, page), name)) ??
      (isOfOtherRelease ? lookUp(this.citedBy(citer), `${source.id}:${name}`) : undefined);
    if (text !== undefined) return { figure: reprinted(text) };
    const figure = await this.studies.figure(source, name);
    if (!figure || !isOfOtherRelease || isRecorded(name, figure) || page.text.includes(printed(figure)))
      return { figure };
    const doubt = `the page of Research-${source.number}, by release ${page.origin.release}, does not state this figure, so it comes from today's analysis`;
    return { figure, doubt };
  }

  /** Whether each figure that a page cites from others would print as it did. */
  async areUnchanged(citer: DataFolder, { origin }: StoredPage): Promise<boolean> {
    for (const [citation, text] of Object.entries(origin.cited)) {
      const { digest, name } = readCitation(citation);
      const source = this.shelf.folders.find(({ id }) => id === digest);
      const { figure } = source ? await this.of(source, name, citer) : {};
      if (!figure || printed(figure) !== text) return false;
    }
    return true;
  }

  private storedBy(folder: DataFolder, page: StoredPage): PrintedFigures {
    return remember(this.stored, folder.id, () => {
      const { project } = this.shelf;
      const notes = isEarly(page) && fileIn(project, folder, NOTES_FILE);
      return new Map([
        ...(notes ? citationsPrinted(project.files.text(notes), page.text) : []),
        ...(conclusionsOnPage(this.shelf, folder)?.figures ?? []),
      ]);
    });
  }

  /** What the citing page printed when it was last built. */
  private citedBy(citer: DataFolder): Map<string, string> {
    return remember(this.citedBefore, citer.id, () => {
      const cited = citationsOn(this.shelf, citer);
      return new Map(
        cited.map(([citation, text]) => {
          const { digest, name } = readCitation(citation);
          return [`${folderNamed(this.shelf.folders, digest ?? "")?.id}:${name}`, text];
        }),
      );
    });
  }
}
