import { distinct } from "../support/collections.js";

/** The part of a list that a page has room for. */
export interface Capped<T> {
  rows: T[];
  more: number;
}

/** At most `most` items in their own order: those of `first`, then the earliest. */
export function capped<T>(items: T[], most: number, first: T[] = []): Capped<T> {
  const kept = new Set(distinct([...first.slice(0, most), ...items.slice(0, most)]).slice(0, most));
  return { rows: items.filter((item) => kept.has(item)), more: items.length - kept.size };
}

export function mapRows<T, U>({ rows, more }: Capped<T>, view: (row: T) => U): Capped<U> {
  return { rows: rows.map(view), more };
}
