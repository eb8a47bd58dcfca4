import { assetFolder, type Project, pagePath } from "../../project/config.js";
import type { DataFolder } from "../../project/data-folders.js";
import { isEarly, isStored, type StoredPage } from "../../records/page-record.js";
import { authorshipOf } from "../../records/stamp.js";
import { allDigests, readTree, type Tree } from "../../records/tree.js";
import { readDescription } from "../../study/description.js";
import { groupBy, remember } from "../../support/collections.js";
import { naturalOrder } from "../../support/text.js";
import { VERSION } from "../../support/version.js";
import { withMissingFields } from "../early/finding.js";
import { EarlyInputs } from "../early/inputs.js";
import { ignoreInputError } from "../ignore-input-error.js";
import { Fingerprints } from "./fingerprints.js";
import { inputFiles } from "./input-files.js";

type Age = "older" | "current" | "newer";

export function ageOf({ origin: { release } }: StoredPage): Age {
  if (release === VERSION) return "current";
  // A pre-release comes before the release of its number.
  const [theirs = "", ours = ""] = [release, VERSION].map((version) =>
    version.includes("-") ? version : `${version}~`,
  );
  return naturalOrder(theirs, ours) < 0 ? "older" : "newer";
}

/** A folder that cannot be read has changed, and its analysis will say how. */
function unlessFaulty(test: () => boolean): boolean {
  try {
    return test();
  } catch (error) {
    return ignoreInputError(error) ?? false;
  }
}

/** A project's pages as they are on disk, and whether what made each is unchanged. */
export class Shelf {
  readonly tree: Tree;
  /** The numbers that a data folder shares with another digest. */
  readonly sharedNumbers: Set<string | null>;
  private readonly standingInputs = new Map<string, boolean>();
  private madeFingerprints: Fingerprints | undefined;
  private madeEarlyInputs: EarlyInputs | undefined;

  constructor(
    readonly project: Project,
    readonly folders: DataFolder[],
    /** Templates that this release cannot use were written for an earlier one, so they are no news to its pages. */
    private readonly options = { ignoresEarlyTemplates: false },
  ) {
    this.tree = readTree(project, folders);
    const clashes = [...groupBy(allDigests(folders, this.tree), ({ number }) => number)].filter(
      ([, [first, second]]) => second && !("kind" in first),
    );
    this.sharedNumbers = new Set(clashes.map(([number]) => number));
    for (const [path, page] of this.tree.generated)
      if (isStored(page)) this.tree.generated.set(path, withMissingFields(page));
  }

  get fingerprints(): Fingerprints {
    this.madeFingerprints ??= new Fingerprints(this.project);
    return this.madeFingerprints;
  }

  get early(): EarlyInputs {
    this.madeEarlyInputs ??= new EarlyInputs(
      this.project,
      this.folders.filter((folder) => this.pageOf(folder)?.origin.inputs === null),
    );
    return this.madeEarlyInputs;
  }

  pageOf(folder: DataFolder): StoredPage | undefined {
    const page = this.tree.generated.get(pagePath(this.project.config, folder.id));
    return isStored(page) ? page : undefined;
  }

  /** The folder's page, if nobody edited it and its data, notes, config and templates are unchanged. */
  standingPage(folder: DataFolder): StoredPage | undefined {
    const page = this.pageOf(folder);
    return page && this.inputsStand(folder) && this.settingsStand(page) ? page : undefined;
  }

  /** The same, whatever became of the config and templates. */
  inputsStand(folder: DataFolder): boolean {
    const page = this.pageOf(folder);
    return remember(this.standingInputs, folder.id, () =>
      unlessFaulty(
        () => page !== undefined && authorshipOf(page.text) === "generated" && this.filesStand(folder, page),
      ),
    );
  }

  missingAssets(folder: DataFolder, page: StoredPage): string[] {
    const present = this.project.files.names(assetFolder(this.project.config, folder));
    const shown = (): string[] =>
      [...page.text.matchAll(/\]\(assets\/([^/]+)\/([^)]+)\)/g)].flatMap(([, id, name = ""]) =>
        id === folder.id ? [name] : [],
      );
    return (isEarly(page) ? shown() : page.origin.assets).filter((name) => !present.includes(name));
  }

  private settingsStand(page: StoredPage): boolean {
    const { settings } = page.origin;
    if (settings !== null) return settings === this.fingerprints.settings;
    return this.early.configStands && (this.options.ignoresEarlyTemplates || this.early.templatesStand);
  }

  private filesStand(folder: DataFolder, page: StoredPage): boolean {
    const { inputs, borrowed } = page.origin;
    if (inputs === null) return this.early.inputsStand(folder, page);
    const { fingerprints, project } = this;
    if (unlessFaulty(() => fingerprints.ofFiles(fingerprints.likelyInputs(folder.path, borrowed)) === inputs))
      return true;
    const { used, unused } = inputFiles(project, readDescription(project, folder));
    // A capture that nothing names deserves its warning, which only an analysis gives.
    return fingerprints.ofFiles(used) === inputs && (unused.length === 0 || ageOf(page) !== "current");
  }
}
