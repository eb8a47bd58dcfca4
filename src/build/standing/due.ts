import { type DataFolder, padded } from "../../project/data-folders.js";
import type { StoredPage } from "../../records/page-record.js";
import { allDigests, holdersOf } from "../../records/tree.js";
import { InputError } from "../../support/errors.js";
import { VERSION } from "../../support/version.js";
import { ageOf, type Shelf } from "./shelf.js";

export interface RebuildOptions {
  /** Digests to build, by number or folder name; all when empty. */
  only?: string[] | undefined;
  /** Overwrite their pages even if edited by hand, or made by a newer release. */
  force?: boolean | undefined;
  /** Analyse this release's pages even where nothing changed, to prove them. */
  prove?: boolean | undefined;
  /** Analyse the pages of older releases too. */
  refresh?: boolean | undefined;
  /** Keep the pages of other releases although the config or templates changed. */
  keep?: boolean | undefined;
}

/** Old clashes are history; a generated digest may not add one. */
function requireOwnNumber(folder: DataFolder, shelf: Shelf): void {
  const { folders, tree } = shelf;
  const rival =
    shelf.sharedNumbers.has(folder.number) && holdersOf(folder.number, folders, tree).find((other) => other !== folder);
  if (!rival) return;
  const free = padded(Math.max(...allDigests(folders, tree).map(({ number }) => Number(number))) + 1);
  throw new InputError(
    `number ${folder.number} is taken by ${rival.path}. If this is the newer one, run "ncu-digest renumber ${folder.id} ${free}".`,
    folder.path,
  );
}

/** The folder's page if a build keeps it, or undefined if the digest is due for analysis. */
export function pageToKeep(folder: DataFolder, shelf: Shelf, options: RebuildOptions): StoredPage | undefined {
  const { only = [], force, prove, refresh, keep } = options;
  requireOwnNumber(folder, shelf);
  const page = shelf.pageOf(folder);
  if (!page) return undefined;
  const age = ageOf(page);
  if (age === "current") {
    const isAsked = prove || refresh || force || only.length > 0;
    return isAsked || shelf.missingAssets(folder, page).length > 0 ? undefined : shelf.standingPage(folder);
  }
  const mayRebuild = age === "older" || force;
  if (refresh && mayRebuild) return undefined;
  if (keep ? shelf.inputsStand(folder) : shelf.standingPage(folder)) return page;
  if (mayRebuild) return undefined;
  throw new InputError(
    `not rebuilt, because release ${page.origin.release} made its page and this is ${VERSION}. Upgrade ncu-digest, or run "ncu-digest build ${folder.number} --force".`,
    folder.path,
  );
}
