export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(mean(values.map(Math.log)));
}

export function present<T>(values: readonly (T | null | undefined)[]): T[] {
  return values.filter((value) => value !== null && value !== undefined);
}

/** The largest known value; undefined when none is known. */
export function highest(...values: (number | null | undefined)[]): number | undefined {
  const known = present(values);
  return known.length > 0 ? Math.max(...known) : undefined;
}

export function distinct<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

export function distinctBy<T>(items: readonly T[], key: (item: T) => unknown): T[] {
  return [...groupBy(items, key).values()].map((group) => group[0]);
}

export type NonEmpty<T> = [T, ...T[]];

export function groupBy<T, K>(items: readonly T[], key: (item: T) => K): Map<K, NonEmpty<T>> {
  const groups = new Map<K, NonEmpty<T>>();
  for (const item of items) {
    const name = key(item);
    const group = groups.get(name);
    if (group) group.push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

/** Largest first. Equal and unknown scores keep their order, and unknown ones go last. */
export function rankBy<T>(items: readonly T[], score: (item: T) => number | null | undefined): T[] {
  const scores = items.map((item) => score(item) ?? -Number.MAX_VALUE);
  const order = items.map((_, at) => at).sort((a, b) => (scores[b] as number) - (scores[a] as number));
  return order.map((at) => items[at] as T);
}

export function remember<K, V>(cache: Map<K, V>, key: K, make: () => V): V {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as V;
}

const NOTHING: never[] = [];

/** For a list that each of very many kernels keeps. V8 leaves room for 16 more items in one that grew. */
export function compact<T>(items: T[]): T[] {
  return items.length === 0 ? NOTHING : items.slice();
}
