// What a page cites from a standing digest has the value that the standing page was reviewed with.
import type { Figure } from "../model/figure.js";
import { type DataFolder, fileIn, folderNamed, NOTES_FILE } from "../project/data-folders.js";
import type { PrintedFigures } from "../records/figures-file.js";
import type { StoredPage } from "../records/page-record.js";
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

export class CitedFigures {
  private readonly stored = new Map<string, PrintedFigures>();
  private readonly earlier = new Map<string, Map<string, string>>();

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
    const isOther = page !== undefined && ageOf(page) !== "current";
    const text =
      (page && lookUp(this.storedBy(source, page), name)) ??
      (isOther ? lookUp(this.citedBy(citer), `${source.id}:${name}`) : undefined);
    if (text !== undefined) return { figure: reprinted(text) };
    const figure = await this.studies.figure(source, name);
    if (!figure || !isOther || isRecorded(name, figure) || page.text.includes(printed(figure))) return { figure };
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
      const notes = page.origin.assets.length === 0 && fileIn(project, folder, NOTES_FILE);
      return new Map([
        ...(notes ? citationsPrinted(project.files.text(notes), page.text) : []),
        ...(conclusionsOnPage(this.shelf, folder)?.figures ?? []),
      ]);
    });
  }

  /** What the citing page printed when it was last built. */
  private citedBy(citer: DataFolder): Map<string, string> {
    return remember(this.earlier, citer.id, () => {
      const { shelf } = this;
      const page = shelf.pageOf(citer);
      const path = page?.origin.assets.length === 0 && fileIn(shelf.project, citer, NOTES_FILE);
      const notes =
        page &&
        path &&
        (shelf.inputsStand(citer) ? shelf.project.files.text(path) : shelf.early.past.textThen(page.path, path));
      const cited = notes ? [...citationsPrinted(notes, page.text)] : Object.entries(page?.origin.cited ?? {});
      return new Map(
        cited.map(([citation, text]) => {
          const { digest, name } = readCitation(citation);
          return [`${folderNamed(shelf.folders, digest ?? "")?.id}:${name}`, text];
        }),
      );
    });
  }
}
