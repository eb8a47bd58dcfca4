import { closest, distance } from "fastest-levenshtein";

/** A closing sentence for an error about a misspelt name; empty when nothing is alike. */
export function suggest(name: string, valid: readonly string[]): string {
  const nearest = valid.length > 0 ? closest(name, valid) : "";
  return distance(name, nearest) > 0.7 * Math.max(name.length, nearest.length) ? "" : ` Did you mean "${nearest}"?`;
}
