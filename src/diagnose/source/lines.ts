import { lineKey, type SourceLine } from "../../model/code.js";
import { rankBy, remember } from "../../support/collections.js";
import { clip } from "../../support/text.js";
import { type Listing, total, type Weight } from "./listing.js";

/** How a page names a source file, and where it can be read. */
export interface FilePlace {
  file: string;
  url: string | null;
}

/** A line of the user's own source that a cause points at. */
export interface CauseLine extends FilePlace {
  line: number;
  /** Null where the capture does not hold the source. */
  text: string | null;
  /** Its percent of the cause's evidence. */
  share: number;
}

// Limits for the reader.
const MOST_LINES = 3;
/** Percent of the evidence that a line after the first must hold. */
const LEAST_SHARE = 10;
const LONGEST_TEXT = 160;

/** The lines with the most of this weight. */
export function heaviestLines({ sites }: Listing, weight: Weight, placeOf: (path: string) => FilePlace): CauseLine[] {
  const byLine = new Map<string, { line: SourceLine; weight: number }>();
  for (const site of sites) {
    const amount = weight(site);
    for (const line of amount > 0 ? site.lines : [])
      remember(byLine, lineKey(line), () => ({ line, weight: 0 })).weight += amount;
  }
  const all = total(sites, weight);
  return rankBy([...byLine.values()], (entry) => entry.weight)
    .slice(0, MOST_LINES)
    .map(({ line: { path, line, text }, weight: own }) => {
      const { file, url } = placeOf(path);
      return {
        file,
        line,
        text: text && clip(text, LONGEST_TEXT),
        share: Math.min(100, (100 * own) / all),
        url: url && `${url}#L${line}`,
      };
    })
    .filter(({ share }, at) => at === 0 || share >= LEAST_SHARE);
}
