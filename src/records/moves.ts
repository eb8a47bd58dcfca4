import type { DataFolder } from "../project/data-folders.js";
import { groupBy } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import type { Library } from "./library.js";
import { isBare, numberText, type Reference, readReference, referenceText } from "./references.js";
import type { Tree } from "./tree.js";

/** A digest that had another number at an earlier build. */
export interface Move {
  from: Reference;
  to: Reference;
}

export function movesAmong(folders: DataFolder[], { known, handWritten, generated }: Tree): Move[] {
  const bySlug = groupBy(
    folders.map(({ id }) => readReference(id, "digest")),
    ({ slug }) => slug,
  );
  const isStillThere = (from: Reference): boolean =>
    [...handWritten, ...generated.values()].some(({ number, slug }) => number === from.number && slug === from.slug);
  return known.flatMap((from) => {
    const to = bySlug.get(from.slug)?.at(-1);
    return to && to.number !== from.number && !isStillThere(from) ? [{ from, to }] : [];
  });
}

/** Hand-written pages that cite a moved digest's old number, which now leads to another digest. */
export function strandedBy(moves: Move[], { handWritten }: Tree, library: Library): InputError[] {
  return [...groupBy(moves, ({ from }) => from.number).values()].flatMap(([{ from, to }]) => {
    const heir = library.resolve({ kind: "digest", number: from.number, slug: null }).found;
    if (!heir) return [];
    const reason = `${numberText(from)} now leads to ${heir.path}, but may mean ${referenceText(to)}, which had that number. Link the one that is meant.`;
    return handWritten
      .filter(({ cites }) => cites.some((cited) => isBare(cited) && numberText(cited) === numberText(from)))
      .map(({ path }) => new InputError(reason, path));
  });
}
