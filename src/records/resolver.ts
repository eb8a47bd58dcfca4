import { type DataFolder, findFolder } from "../project/data-folders.js";
import { InputError } from "../support/errors.js";
import type { Library, Resolution } from "./library.js";
import type { Move } from "./moves.js";
import { isBare, numberText, type Reference, readReference, referenceText } from "./references.js";

/** Where a reference stands, so that a complaint about it names the file and line. */
export type Place = (reason: string) => InputError;

/** A bare number that led to one record before, and would lead to another now. */
export class ChangedTarget extends InputError {}

/** What a build knows of the numbers that changed hands. */
interface NumberChanges {
  folders: DataFolder[];
  moves: Move[];
  /** What each bare number on this digest's page led to when it was last built. */
  earlier: Reference[];
}

/** Resolves one digest's references, and speaks up about each whose target may have changed. */
export class Resolver {
  readonly warnings: InputError[] = [];
  /** What each bare number leads to, for the next build to check. */
  readonly meant = new Map<string, Reference>();
  /** Every reference that the page depends on. */
  readonly asked: Reference[] = [];

  constructor(
    readonly library: Library,
    private readonly changes: NumberChanges,
  ) {}

  resolve(reference: Reference, place: Place): Resolution {
    this.asked.push(reference);
    const resolution = this.library.resolve(reference);
    const { found } = resolution;
    if (isBare(reference)) {
      const earlier = this.earlierMeaning(reference);
      if (found) this.confirm(found, place, "link");
      // A clash is settled later, and that build must still know what was meant before it.
      else if (earlier && resolution.candidates.length > 0) this.meant.set(numberText(reference), earlier);
    } else if (found && reference.number !== null && reference.number !== found.number)
      this.warnings.push(
        place(`${referenceText(reference)} was taken by its slug to mean ${found.path}. Correct its number.`),
      );
    return resolution;
  }

  /** The data folder that a citation of a figure names. */
  citedFolder(typed: string, place: Place): DataFolder {
    const folder = findFolder(this.changes.folders, typed);
    if (/^\d+$/.test(typed)) this.confirm(readReference(folder.id, "digest"), place, "figure");
    return folder;
  }

  /** Checks that a bare number, which now leads to `target`, led to nothing else before. */
  private confirm(target: Reference, place: Place, use: "link" | "figure"): void {
    const [name, now] = [numberText(target), referenceText(target)];
    const rival = this.rivalOf(target);
    if (rival) throw place(`${name} may mean ${now} or ${rival.path}. Name it by number and slug.`);
    const earlier = this.earlierMeaning(target);
    this.meant.set(name, target);
    if (!earlier || earlier.slug === target.slug) return;
    const moved =
      this.changes.moves.find(({ from }) => referenceText(from) === referenceText(earlier))?.to ??
      this.library.resolve({ kind: earlier.kind, number: null, slug: earlier.slug }).found;
    const fate = moved ? `is now ${referenceText(moved)}` : "is gone or renamed";
    const complaint = place(
      `${name} now leads to ${now}, but that number was ${referenceText(earlier)}, which ${fate}. Name the one that you mean by number and slug.`,
    );
    // With the earlier record gone, a new slug is the likely cause, and a link is then still right.
    if (moved || use === "figure") throw new ChangedTarget(complaint.reason, complaint.file, complaint.line);
    this.warnings.push(complaint);
  }

  private earlierMeaning({ kind, number }: Reference): Reference | undefined {
    const { earlier, moves } = this.changes;
    return [...earlier, ...moves.map(({ from }) => from)].find((was) => was.kind === kind && was.number === number);
  }

  /** A data folder with the same number may have no page yet, so the library would not know of it. */
  private rivalOf({ kind, number, slug }: Reference): DataFolder | undefined {
    const rivals = kind === "digest" ? this.changes.folders.filter((folder) => folder.number === number) : [];
    return rivals.find(({ id }) => id.toLowerCase() !== `${number}-${slug}`);
  }
}
