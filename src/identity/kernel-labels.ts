import { distinct } from "../support/collections.js";
import { decodedName } from "./decoded-name.js";
import { parseName, withoutScopes } from "./parse-name.js";
import { clashesIn, MOST_RIVALS, numberClashes, shortNames } from "./short-names.js";
import { generatedPart } from "./stem.js";
import { userCodeIn, userScopeIn } from "./user-code.js";

/** The first words of a name that each set it apart from further rivals. */
function tellingWords(name: string, rivals: string[]): string[] {
  const wordsOf = (text: string): string[] => {
    const { function: called, templateArguments } = parseName(text);
    return withoutScopes(`${called} ${templateArguments}`).match(/split_k|[A-Za-z\d]+/g) ?? [];
  };
  let others = rivals.slice(0, MOST_RIVALS).map(wordsOf);
  const telling = wordsOf(name).filter((word) => {
    const before = others.length;
    others = others.filter((other) => other.includes(word));
    return others.length < before;
  });
  return telling.slice(0, 3);
}

/** A kernel's two short names. Both are distinct among the names that were given. */
export interface ShortName {
  /** What pages call it. */
  label: string;
  /** Made of the name's own words alone, so that citations outlast a better decoding. */
  literal: string;
}

export function kernelLabels(names: string[]): Map<string, ShortName> {
  const entries = [...shortNames(names)].map(([name, literal]) => {
    const label = decodedName(name);
    return { name, literal, label: label ?? literal, isDecoded: label !== undefined };
  });
  for (const group of clashesIn(entries)) {
    const scopes = group.map(({ name }) => userScopeIn(name));
    if (distinct(scopes).length < 2) continue;
    for (const [at, entry] of group.entries()) if (scopes[at]) entry.label = `${scopes[at]}::${entry.label}`;
  }
  for (const group of clashesIn(entries)) {
    const rivals = group.map(({ name }) => name);
    const areLambdas = distinct(rivals.map((name) => generatedPart(name)?.position)).length > 1;
    for (const entry of group.filter(({ isDecoded }) => isDecoded)) {
      const lambda = areLambdas && userCodeIn(entry.name) && generatedPart(entry.name)?.position;
      entry.label = [entry.label, ...(lambda ? [`lambda ${lambda}`] : tellingWords(entry.name, rivals))].join(" ");
    }
  }
  numberClashes(entries);
  return new Map(entries.map(({ name, label, literal }) => [name, { label, literal }]));
}
