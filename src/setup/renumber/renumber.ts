import { renameSync, rmSync } from "node:fs";
import { posix } from "node:path";
import { Shelf } from "../../build/standing/shelf.js";
import { assetFolder, type Project, pagePath } from "../../project/config.js";
import { type DataFolder, findFolder, listDataFolders, padded } from "../../project/data-folders.js";
import { isWithin, type ProjectFiles } from "../../project/files.js";
import { filesHolding } from "../../project/git.js";
import { writeWhole } from "../../project/whole-file.js";
import { readReference } from "../../records/references.js";
import { hasStamp } from "../../records/stamp.js";
import { holdersOf, type Tree } from "../../records/tree.js";
import { distinct } from "../../support/collections.js";
import { asInputError, InputError } from "../../support/errors.js";
import { type Ambiguity, type Edit, planEdits } from "./edits.js";
import { carryingOver } from "./standing-pages.js";

export interface Renumbered {
  from: DataFolder;
  to: DataFolder;
  moved: [from: string, to: string][];
  rewritten: string[];
  ambiguities: Ambiguity[];
  /** ADRs and other files that refer to the old name or number. They are only ever read. */
  handWritten: string[];
}

/** All of it, or none. */
function carryOut(files: ProjectFiles, edits: Edit[], moves: Renumbered["moved"]): void {
  const rename = (from: string, to: string) => (): void => renameSync(files.locate(from), files.locate(to));
  const write = (path: string, bytes: Buffer | null) => (): void =>
    bytes ? writeWhole(files.locate(path), bytes, path) : rmSync(files.locate(path));
  const steps = [
    ...edits.map(({ path, before, after }) => ({ path, make: write(path, after), undo: write(path, before) })),
    ...moves.map(([from, to]) => ({ path: from, make: rename(from, to), undo: rename(to, from) })),
  ];
  for (const [at, { path, make }] of steps.entries()) {
    try {
      make();
    } catch (error) {
      for (const { undo } of steps.slice(0, at).reverse()) undo();
      throw new InputError(`${asInputError(error, path).reason}. Nothing was renumbered.`, path);
    }
  }
}

function handWrittenAbout({ files, config }: Project, folder: DataFolder, tree: Tree): string[] {
  const { slug } = readReference(folder.id, "digest");
  const records = [...tree.handWritten, ...tree.excluded].filter(({ cites, supersedes, supersededBy }) =>
    [...cites, ...supersedes, ...supersededBy].some(
      (cited) => cited.kind === "digest" && cited.number === folder.number && (cited.slug ?? slug) === slug,
    ),
  );
  const isGenerated = (path: string): boolean => isWithin(path, config.research) && hasStamp(files.textIfAny(path));
  const others = filesHolding(files.root, folder.id).filter(
    (path) =>
      !tree.generated.has(path) &&
      !isGenerated(path) &&
      ![config.data, assetFolder(config, folder)].some((ours) => isWithin(path, ours)),
  );
  return distinct([...records.map(({ path }) => path), ...others]);
}

/** Moves the folder, its page and its assets, and rewrites the other digests' references to it. */
export function renumber(project: Project, typed: string, given: string): Renumbered {
  const { files, config } = project;
  const { folders } = listDataFolders(project);
  const from = findFolder(folders, typed);
  const number = padded(given);
  if (number === from.number) throw new InputError(`it already has the number ${number}`, from.path);
  const shelf = new Shelf(project, folders);
  const { tree } = shelf;
  const [holder] = holdersOf(number, folders, tree);
  if (holder) throw new InputError(`number ${number} is taken by ${holder.path}. Choose a free one.`);
  const id = number + from.id.slice(from.number.length);
  const to = { id, number, path: posix.join(config.data, posix.basename(from.path).replace(/^\d+/, number)) };

  const page = pagePath(config, from.id);
  const isOurs = (path: string): boolean => files.exists(path) && (path !== page || hasStamp(files.text(page)));
  const candidates: Renumbered["moved"] = [
    [from.path, to.path],
    [page, pagePath(config, id)],
    [assetFolder(config, from), assetFolder(config, to)],
  ];
  const moved = candidates.filter(([source]) => isOurs(source));
  for (const [, target] of moved)
    if (files.exists(target)) throw new InputError("this is in the way. Delete it, or choose another number.", target);

  const rivals = holdersOf(from.number, folders, tree).flatMap((other) => (other === from ? [] : [other.path]));
  const { edits, ambiguities } = planEdits(project, folders, tree, { folder: from, number, rivals });
  const edited = edits.map(({ path }) => path);
  // One that still has a bare number stays on the list.
  const isSettled = (path: string): boolean =>
    edited.includes(path) && !ambiguities.some((ambiguity) => ambiguity.path === path);
  const handWritten = handWrittenAbout(project, from, tree).filter((path) => !isSettled(path));
  const carryOver = carryingOver(shelf, { from, to }, edited);
  carryOut(files, edits, moved);
  carryOver();
  const now = (path: string): string => (isWithin(path, from.path) ? to.path + path.slice(from.path.length) : path);
  return {
    from,
    to,
    moved,
    rewritten: edited.map(now),
    ambiguities: ambiguities.map((ambiguity) => ({ ...ambiguity, path: now(ambiguity.path) })),
    handWritten,
  };
}
