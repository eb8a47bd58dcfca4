import { escapeRegExp } from "../../support/text.js";

const CITATION = /\{\{ *([^{}]+?) *\}\}/;
const VALUE = String.raw`(\x60[^\x60]+\x60|[+−-]?[\d.,×]*\d(?:%|×| to [\d.,]+| [A-Za-zµ/]+)??|[\w-]+)`;

/** A build links mentions and rewrites addresses, and changes little else of a line. */
const withoutLinks = (text: string): string => text.replace(/\]\([^()\s]*\)|[[\]]/g, "");

/** What a page printed for each citation in the notes that it was made from, where one line of it fits theirs. */
export function citationsPrinted(notes: string, page: string): Map<string, string> {
  const lines = withoutLinks(page)
    .split("\n")
    .map((line) => line.trim());
  return new Map(
    notes.split("\n").flatMap((line) => {
      const parts = withoutLinks(line).trim().split(CITATION);
      if (parts.length === 1) return [];
      const pattern = new RegExp(`^${parts.map((part, at) => (at % 2 ? VALUE : escapeRegExp(part))).join("")}$`);
      const [fit, rival] = lines.filter((printed) => pattern.test(printed));
      const values = fit && !rival ? (pattern.exec(fit)?.slice(1) ?? []) : [];
      return values.map((value, at): [string, string] => [parts[2 * at + 1] ?? "", value]);
    }),
  );
}
