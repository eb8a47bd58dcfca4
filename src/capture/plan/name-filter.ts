import { distinct } from "../../support/collections.js";

/** Of each name. Those that agree this far are rare, and cost only a launch more. */
const MOST_PARTS = 60;

/**
 * ncu prints `native::scale<4>` and matches its filter against `at::native::scale<(int)4>`. What it leaves out depends
 * on the other kernels, but the printed words and commas are always there, in order. Stopping each gap at a comma
 * keeps a long name from making the search slow.
 */
export function namePattern(name: string): string {
  const parts = name.match(/\w+|,/g) ?? [];
  const kept = parts.slice(0, MOST_PARTS).map((part) => (part === "," ? part : `\\b${part}\\b`));
  return `^${["", ...kept].join("[^,]*")}${parts.length > MOST_PARTS ? "" : "[^,]*$"}`;
}

export function nameFilter(names: string[]): string[] {
  return ["--kernel-name", `regex:${distinct(names.map(namePattern)).join("|")}`];
}
