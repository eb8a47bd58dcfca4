// An ADR is never edited, so what its bare number meant before a renumbering is kept beside the data folders.
import { posix } from "node:path";
import type { Config, Project } from "../project/config.js";
import type { DocRecord } from "./records.js";
import { isBare, numberText, type Reference, readReference } from "./references.js";

export const UNKNOWN = "unknown";
export const MEANINGS_HEADER = `# Each line has a number, the digest that an ADR means by it, and the ADR. Replace any "${UNKNOWN}" with a name such as 0810-blur.\n`;

export const meaningsPath = ({ data }: Config): string => posix.join(data, "renumbered.txt");

/** Gives an ADR's bare numbers the digests that they meant. One that is unknown leads nowhere. */
export function withMeanings(records: DocRecord[], { files, config }: Project): DocRecord[] {
  const lines = [...files.textIfAny(meaningsPath(config)).matchAll(/^(\d+) +(\S+) +(.*\S)/gm)];
  const all = lines.map(([, number, digest = "", path = ""]) => ({ number, digest, adr: readReference(path, "adr") }));
  return records.map((record) => {
    // An ADR too may have been given another number since.
    const isIt = ({ path, slug }: Reference): boolean =>
      path === record.path || (slug !== null && slug === record.slug && !files.exists(path ?? ""));
    const own = all.filter(({ adr }) => record.kind === "adr" && isIt(adr));
    if (own.length === 0) return record;
    const unknown = new Set<string>();
    const cites = record.cites.flatMap((cited) => {
      const meant = own.filter(({ number }) => cited.kind === "digest" && isBare(cited) && number === cited.number);
      if (meant.some(({ digest }) => digest === UNKNOWN)) unknown.add(numberText(cited));
      const known = meant.filter(({ digest }) => digest !== UNKNOWN);
      return meant.length > 0 ? known.map(({ digest }) => readReference(digest, "digest")) : cited;
    });
    return { ...record, cites, unknown: [...unknown] };
  });
}
