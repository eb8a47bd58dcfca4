import { closest } from "fastest-levenshtein";

/** A closing sentence for an error about a misspelt name. */
export function suggest(name: string, valid: readonly string[]): string {
  return valid.length === 0 ? "" : ` Did you mean "${closest(name, valid)}"?`;
}
