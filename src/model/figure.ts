import type { Kind } from "../gpu/metrics.js";

/** A computed figure for citations, the pull request summary and history. Null is a figure that the data does not support. */
export interface Figure {
  value: number | string | number[] | null;
  kind: Kind | "text" | "code" | "shape" | "waves" | "estimate" | "change" | "factor" | "interval" | "exact";
  unit?: string;
  /** Folded labels that stand for the last part of its name. */
  aliases?: { prefix: string; spellings: ReadonlySet<string> };
}

/** Values in `ns` and `%` are printed as other times and shares are. The rest keep the digits of their runs. */
export function figureOf(value: number, unit: string | null): Figure {
  if (unit === "ns" || unit === "%") return { value, kind: unit === "ns" ? "time" : "percent" };
  return { value, kind: "count", unit: unit ?? "" };
}
