import type { Fields } from "./fields.js";
import { LINK, type PageScan } from "./page-scan.js";
import { type RecordKind, type Reference, readReference } from "./references.js";

export interface Succession {
  supersedes: Reference[];
  supersededBy: Reference[];
}

const SUPERSEDES = /(?<!(?:partially|partly) )super[sc]edes\**:?/gi;
const SUPERSEDED_BY =
  /(?<!(?:partially|partly|not|never|be|yet) )(?:super[sc]eded|replaced)\**(?: on [^\n]{1,20}?| \([\d-]+\))? by:?/gi;
/** Up to the end of the sentence, or to a word that starts another relation. */
const CLAUSE =
  /^(?:\[[^\]\n]*\]\([^)\n]*\)|\([^()\n]*\)|(?!\b(?:super[sc]ede|amend|see\b|relate|but\b|which\b)|[.;] |[.;]$).)*/i;
const ASIDE = /(?<!\])\([^()]*\)/g;

/** A bare number or slug means a record of the same kind. */
function namedIn(line: string, kind: RecordKind, scan: PageScan): Reference[] {
  const clause = CLAUSE.exec(line.replace(/(?<=\d); /g, ", "))?.[0] ?? "";
  const unlinked = clause.replace(LINK, "[]");
  if (/\b(?:partial|partly|in part\b)/i.test(unlinked)) return [];
  const ofKind = (text: string): Reference[] => scan.referencesIn(text).filter((found) => found.kind === kind);
  const items = unlinked.replace(ASIDE, "").split(/,| and /);
  const bare = items.flatMap((item, at) => {
    const name =
      (at === 0 && /^[\s"'[#]*(\d[\w-]*)(?![\w.-]*\.md)/.exec(item)) ||
      /^[\s"'#]*(\d[\w-]*|\w+-[\w-]+)[\s"'\]]*$/.exec(item);
    return (name?.[1] && scan.meaningOf(readReference(name[1], kind))) || [];
  });
  const named = [...ofKind(clause.replace(ASIDE, "")), ...bare];
  return named.length > 0 ? named : ofKind(clause);
}

/** From the fields of those names, and from the words of the status. */
export function successionOf(fields: Fields, kind: RecordKind, scan: PageScan): Succession {
  const { status = "" } = fields;
  if (!fields.supersedes && !fields.supersededBy && !/super|replaced/i.test(status))
    return { supersedes: [], supersededBy: [] };
  const named = (field: string | undefined, phrase: RegExp): Reference[] => {
    const said = [...status.matchAll(phrase)].flatMap((match) => {
      const [first = "", ...items] = status.slice(match.index + match[0].length).split("\n");
      return first.trim() === "" ? items : [first];
    });
    return [...(field ? field.split("\n") : []), ...said].flatMap((line) => namedIn(line, kind, scan));
  };
  return { supersedes: named(fields.supersedes, SUPERSEDES), supersededBy: named(fields.supersededBy, SUPERSEDED_BY) };
}
