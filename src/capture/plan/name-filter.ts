import { functionName } from "../../identity/parse-name.js";
import type { Kernel } from "../../model/kernel.js";
import type { Run } from "../../model/run.js";
import { distinct } from "../../support/collections.js";
import { choosesNames, printedNameBase } from "./ncu-filters.js";
import type { CaptureOrder } from "./order.js";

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

/** With no kernels it takes every name. */
export function nameFilter(kernels: Kernel[], order: CaptureOrder): string[] {
  const pattern = distinct(kernels.map(({ name }) => namePattern(name))).join("|");
  return ["--kernel-name-base", printedNameBase(order), ...(pattern ? ["--kernel-name", `regex:${pattern}`] : [])];
}

/** The options that take these of a run's kernels. The user's own filter by name stays wherever it does as well. */
export function filtersFor(kernels: Kernel[], run: Run, order: CaptureOrder): string[] {
  const isAll = kernels.length === run.kernels.length;
  // By the function's name, ncu counts all instantiations of one shape together.
  const shapes = distinct(kernels.map(({ name, grid, block }) => `${functionName(name)} ${grid} ${block}`));
  if (choosesNames(order) && isAll && shapes.length === kernels.length) return [];
  return nameFilter(isAll && !run.trials && !choosesNames(order) ? [] : kernels, order);
}
