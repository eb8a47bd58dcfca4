/** What is left of a header, key or label once case, spaces and separators stop mattering. */
export function fold(text: string): string {
  return text.toLowerCase().replace(/[\s_-]+/g, "");
}

/** Orders `run2` before `run10`, the same in every locale. */
export function naturalOrder(a: string, b: string): number {
  const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(12, "0"));
  const [left, right] = padded(a) === padded(b) ? [a, b] : [padded(a), padded(b)];
  return left < right ? -1 : Number(left > right);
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
