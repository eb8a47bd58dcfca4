import { unresolvedReason } from "./listed.js";
import type { PageScan } from "./page-scan.js";
import type { DocRecord } from "./records.js";
import { isBare, numberText, type Reference, referenceText } from "./references.js";
import type { Place, Resolver } from "./resolver.js";

/** The links in a digest's notes and the records in its run.yaml, which say what a bare number means there. */
export interface OwnLinks {
  scan: PageScan;
  listed: DocRecord[];
}

/** The record that a mention leads to, and how many of its last characters are not part of the name. */
export function mentionedRecord(
  typed: Reference,
  place: Place,
  { scan, listed }: OwnLinks,
  resolver: Resolver,
): { record: DocRecord; suffix: number } | null {
  const { library } = resolver;
  // In "ADR-0743-style", one more word is English and not a slug.
  const suffix = typed.slug?.includes("-") === false && !library.resolve(typed).found ? typed.slug.length + 1 : 0;
  const reference = scan.meaningOf(suffix > 0 ? { ...typed, slug: null } : typed);
  if (reference === null) {
    resolver.warnings.push(
      place(`left as text: these notes link ${referenceText(typed)} to another site, or to several pages`),
    );
    return null;
  }
  const [own, rival] = isBare(reference) ? listed.filter((record) => numberText(record) === numberText(reference)) : [];
  // Where the number is not shared, an entry in run.yaml may be younger than the mention and says nothing about it.
  const isShared = !library.resolve(reference).found;
  const resolution = own && !rival && isShared ? { found: own } : resolver.resolve(reference, place);
  if (resolution.found) return { record: resolution.found, suffix };
  resolver.warnings.push(place(`left as text: ${unresolvedReason(reference, resolution.candidates, library)}`));
  return null;
}
