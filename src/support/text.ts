const MOST_MEMOISED = 20_000;

/** Captures repeat their labels and cells, so each distinct one up to the `longest` is worked out once. */
export function memoised<T>(work: (text: string) => T, longest = 1000): (text: string) => T {
  const known = new Map<string, T>();
  let last: { text: string; value: T } | undefined;
  return (text) => {
    // A comparison is quicker than the hash of a new string.
    if (last?.text === text) return last.value;
    let value = known.get(text);
    if (value === undefined) {
      const own = detached(text);
      if (known.size >= MOST_MEMOISED) known.clear();
      value = work(own);
      if (own.length < longest) known.set(own, value);
      last = { text: own, value };
    }
    return value;
  };
}

/** One lasting copy of each text, for names that many launches hold. */
export const interned = memoised((text) => text);

/** `startsWith` for long parts in hot loops, where V8's own compares one character at a time. */
export function standsAt(text: string, part: string, at: number): boolean {
  return text.slice(at, at + part.length) === part;
}

/** What is left of a header, key or label once case, spaces and separators stop mattering. */
export const fold = memoised((text) => text.toLowerCase().replace(/[\s_-]+/g, ""));

/** Orders `run2` before `run10`, the same in every locale. */
export function naturalOrder(a: string, b: string): number {
  const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(12, "0"));
  const [left, right] = padded(a) === padded(b) ? [a, b] : [padded(a), padded(b)];
  return left < right ? -1 : Number(left > right);
}

/** A copy to keep: a slice would hold its whole chunk of the file in memory. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** ASCII letters and digits, with one separator for each run of anything else. */
export function slugify(text: string, separator: string): string {
  const unaccented = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return (unaccented.match(/[A-Za-z0-9]+/g) ?? []).join(separator);
}
