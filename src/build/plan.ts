import type { Templates } from "../pages/markdown/templates.js";
import { assetFolder, type Project, pagePath } from "../project/config.js";
import { type DataFolder, findFolder, listDataFolders } from "../project/data-folders.js";
import type { Library } from "../records/library.js";
import { type Move, movesAmong, strandedBy } from "../records/moves.js";
import type { StoredPage } from "../records/page-record.js";
import type { Reference } from "../records/references.js";
import { ChangedTarget, Resolver } from "../records/resolver.js";
import { restamped } from "../records/stamp.js";
import { readDescription } from "../study/description.js";
import type { Progress } from "../study/from-files.js";
import { Studies } from "../study/studies.js";
import { distinct, present } from "../support/collections.js";
import { asInputError, InputError } from "../support/errors.js";
import { CitedFigures } from "./cited-figures.js";
import { type Conclusions, conclusionsOnPage } from "./conclusions/on-page.js";
import { digestFiles, type ReadDigest, readDigest, withSummary } from "./digest-page.js";
import { ignoreInputError } from "./ignore-input-error.js";
import { committedOverviews, type OverviewStep, retiredOverviews } from "./overview-page.js";
import { changesFor, leftoversIn, type PlannedFile } from "./planned-file.js";
import { RecordsOfBuild } from "./records-of-build.js";
import { amended, withOrigin } from "./standing/amend.js";
import { pageToKeep, type RebuildOptions } from "./standing/due.js";
import { ageOf, Shelf } from "./standing/shelf.js";
import { surroundingsOf } from "./standing/surroundings.js";
import { faultForOlderPages, loadWording, type Wording } from "./wording.js";

interface PlanOptions extends RebuildOptions {
  onProgress?: Progress | undefined;
  /** The name that a digest had until just now. */
  renamed?: Reference;
}

/** Each error names its digest. One that stops several is spelt out for the first. */
function errorOfDigest(error: InputError, folder: DataFolder, earlier: InputError[]): InputError {
  const { reason, file, line, message } = error;
  if (earlier.some((other) => other.message.startsWith(message)))
    return new InputError(`not built, because of the error in ${file}.`, folder.path);
  const isNamed = [folder.id, folder.path].some((name) => message.includes(name));
  return isNamed ? error : new InputError(`${reason} (building ${folder.path})`, file, line);
}

/** What a build would do. Making it writes nothing. */
export class Plan {
  readonly changes: PlannedFile[] = [];
  /** Those of the changes that are to the index, the decisions and the history. */
  readonly overviewChanges: PlannedFile[] = [];
  readonly errors: InputError[];
  readonly warnings: InputError[] = [];
  readonly chosen: DataFolder[];
  /** The digests that were analysed, and whose pages could be made. */
  readonly digests: ReadDigest[] = [];
  /** The pages that need no analysis. */
  readonly kept = new Map<DataFolder, StoredPage>();
  readonly shelf: Shelf;
  readonly studies: Studies;
  readonly records: RecordsOfBuild;
  readonly templates: Templates;
  library!: Library;
  private readonly read = new Map<DataFolder, ReadDigest>();
  /** Those that were read, and those that failed. */
  private readonly analysed = new Set<DataFolder>();
  private readonly cited: CitedFigures;

  constructor(
    readonly project: Project,
    private readonly options: PlanOptions,
    private readonly wording: Wording,
  ) {
    const { folders, errors } = listDataFolders(project);
    this.errors = errors;
    this.chosen = options.only?.length ? distinct(options.only.map((name) => findFolder(folders, name))) : folders;
    this.templates = wording.templates;
    this.warnings.push(...wording.warnings);
    this.shelf = new Shelf(project, folders, { ignoresEarlyTemplates: wording.fault !== null });
    this.studies = new Studies(project, options.onProgress);
    this.records = new RecordsOfBuild(this.shelf, this.studies);
    const chosen = new Set(this.chosen);
    this.cited = new CitedFigures(this.shelf, this.studies, (folder) =>
      chosen.has(folder) ? this.kept.get(folder) : this.shelf.standingPage(folder),
    );
  }

  /** Generated pages that nothing generates any more. */
  get orphans(): string[] {
    return this.shelf.tree.orphans;
  }

  /** As they will be after the build. Undefined for a digest that has no page and gets none. */
  conclusionsOf(folder: DataFolder): Conclusions | undefined {
    const fresh = this.read.get(folder);
    return fresh
      ? { verdict: fresh.record.verdict, figures: fresh.figures, isPartial: false }
      : conclusionsOnPage(this.shelf, folder);
  }

  async make(): Promise<this> {
    const { shelf, options } = this;
    let due = await this.keepStanding();
    do {
      this.requireTemplates(due);
      await this.analyse(due);
      if (options.only?.length) this.keepDependants();
      due = await this.dueByOtherRecords();
    } while (due.length > 0);
    if (this.wording.fault) this.warnings.push(faultForOlderPages(this.wording.fault));

    const moves = movesAmong(shelf.folders, { ...shelf.tree, known: present([options.renamed, ...shelf.tree.known]) });
    this.warnings.push(...strandedBy(moves, shelf.tree, this.library));
    for (const [folder, entry] of this.read) await this.attempt(folder, () => this.planPage(entry, moves));
    // The other pages describe the digests as they will be, so one that failed keeps its old row.
    if (this.digests.length < this.read.size) this.library = this.records.library(this.digests);
    for (const [folder, page] of this.kept)
      if (ageOf(page) !== "current") await this.attempt(folder, () => this.planAmendment(folder, page));
    // The old index is what tells of a move, so it stays until each reference to the old number is settled.
    const isUnsettled = moves.length > 0 && this.errors.some((error) => error instanceof ChangedTarget);
    if (!isUnsettled) await this.planOverviews();
    return this;
  }

  /** One bad digest does not stop the others. */
  private async attempt(folder: DataFolder, step: () => unknown): Promise<void> {
    try {
      await step();
    } catch (caught) {
      this.errors.push(errorOfDigest(asInputError(caught, folder.path), folder, this.errors));
    }
  }

  /** Keeps the pages that stand, and returns the digests that must be analysed. */
  private async keepStanding(): Promise<DataFolder[]> {
    const due: DataFolder[] = [];
    for (const folder of this.chosen) {
      await this.attempt(folder, () => {
        const page = pageToKeep(folder, this.shelf, this.options);
        if (page) this.kept.set(folder, page);
        else due.push(folder);
      });
    }
    return due;
  }

  /** A template that only suited another release stops nothing while every page stands. */
  private requireTemplates(due: DataFolder[]): void {
    const { fault } = this.wording;
    if (!fault) return;
    if ([...this.kept.values()].every((page) => ageOf(page) === "current")) throw fault;
    if (due.length > 0) throw faultForOlderPages(fault);
  }

  private async analyse(folders: DataFolder[]): Promise<void> {
    const { project, read, records, templates } = this;
    for (const folder of folders) {
      this.kept.delete(folder);
      this.analysed.add(folder);
      await this.attempt(folder, async () =>
        read.set(
          folder,
          readDigest(await this.studies.described(readDescription(project, folder)), project.config, templates),
        ),
      );
    }
    this.library = records.library([...read.values()]);
    const summaries = folders.filter((folder) => read.get(folder)?.record.summarises?.length);
    for (const folder of summaries) {
      const entry = read.get(folder) as ReadDigest;
      read.delete(folder);
      const summarised = await records.measured(this.library.resolveAll(entry.record.summarises ?? []));
      await this.attempt(folder, () => read.set(folder, withSummary(entry, summarised, templates)));
    }
    if (summaries.length > 0) this.library = records.library([...read.values()]);
  }

  /** A build of named digests also answers for the pages that they supersede, or that show something of them. */
  private keepDependants(): void {
    const { chosen, library, project, shelf } = this;
    const paths = chosen.map(({ id }) => pagePath(project.config, id));
    for (const folder of shelf.folders) {
      const page = shelf.pageOf(folder);
      if (!page || chosen.includes(folder) || this.analysed.has(folder)) continue;
      const depends =
        paths.includes(library.successorOf(page)?.path ?? "") || chosen.some(({ id }) => page.text.includes(id));
      if (depends && shelf.standingPage(folder)) this.kept.set(folder, page);
    }
  }

  /** A page whose own inputs stand is still due if it shows something of a record that changed. */
  private async dueByOtherRecords(): Promise<DataFolder[]> {
    const { library, project, shelf } = this;
    const due: DataFolder[] = [];
    for (const [folder, page] of this.kept) {
      if (ageOf(page) !== "current") continue;
      await this.records.measured(library.resolveAll(page.summarises ?? []));
      const stands =
        !page.meant.some(({ kind, number }) => kind === "digest" && shelf.sharedNumbers.has(number)) &&
        surroundingsOf(page, page.origin.asked, library, project.config) === page.origin.surroundings &&
        (await this.cited.areUnchanged(folder, page).catch(ignoreInputError));
      if (!stands) due.push(folder);
    }
    return due;
  }

  private async planPage(entry: ReadDigest, moves: Move[]): Promise<void> {
    const { project, shelf, studies } = this;
    const { folder } = entry.study;
    const resolver = new Resolver(this.library, {
      folders: shelf.folders,
      moves,
      earlier: shelf.pageOf(folder)?.meant ?? [],
    });
    const figureOf = (source: DataFolder, name: string): ReturnType<CitedFigures["of"]> =>
      this.cited.of(source, name, folder);
    const wanted = await digestFiles(
      entry,
      { project, studies, resolver, figureOf },
      this.templates,
      shelf.fingerprints,
    );
    const notes = `${folder.path}/notes.md`;
    const remedies = {
      force: `ncu-digest build ${folder.number} --force`,
      edited: `Move that text to ${notes}`,
      handWritten: `Give the data folder another name, or move the text to ${notes}`,
    };
    this.changes.push(
      ...changesFor(project.files, wanted, remedies, this.options.force ?? false),
      ...leftoversIn(project.files, assetFolder(project.config, folder), wanted),
    );
    this.warnings.push(...entry.study.warnings, ...resolver.warnings);
    this.digests.push(entry);
  }

  private planAmendment(folder: DataFolder, page: StoredPage): void {
    const { shelf } = this;
    const text = amended(page, folder, shelf, this.library, this.templates);
    const content = shelf.standingPage(folder) ? text : restamped(withOrigin(text, folder, shelf));
    if (content !== page.text) this.changes.push({ path: page.path, content, current: page.text });
    const missing = shelf.missingAssets(folder, page).join(", ");
    const remedy = `Restore them from Git, or run "ncu-digest build ${folder.number} --refresh".`;
    if (missing) this.warnings.push(new InputError(`its assets lack ${missing}. ${remedy}`, page.path));
  }

  private async planOverviews(): Promise<void> {
    const { project, shelf, records, library, templates, options } = this;
    const steps: OverviewStep[] = [];
    if (project.config.overviews === "site") steps.push(() => retiredOverviews(project));
    else if (!this.wording.fault)
      steps.push(...committedOverviews(shelf, library, await records.generatedIn(library), templates, options));
    for (const step of steps) {
      try {
        this.overviewChanges.push(...step());
      } catch (error) {
        this.errors.push(asInputError(error, project.config.research));
      }
    }
    this.changes.push(...this.overviewChanges);
  }
}

export async function planBuild(project: Project, options: PlanOptions = {}): Promise<Plan> {
  return new Plan(project, options, await loadWording(project)).make();
}
