import { groupBy } from "../support/collections.js";
import { fold, slugify } from "../support/text.js";
import type { Kernel } from "./kernel.js";
import { functionName } from "./short-names.js";

/** What a page calls a kernel, and what notes cite it by. */
export interface Named {
  label: string;
  id: string;
}

/** A name launched in several shapes is numbered, in the order the shapes first appear. */
export function labelled<T>(items: T[], shortName: (item: T) => string): Map<T, Named> {
  const labels = new Map<T, Named>();
  // Notes cite the whole run and the GPU by these two.
  const ids = new Set(["total", "gpu"]);
  for (const [name, same] of groupBy(items, shortName)) {
    for (const [at, item] of same.entries()) {
      const label = same.length > 1 ? `${name} #${at + 1}` : name;
      const stem = slugify(label, "_") || "kernel";
      let id = stem;
      for (let suffix = 2; ids.has(id); suffix++) id = `${stem}_${suffix}`;
      ids.add(id);
      labels.set(item, { label, id });
    }
  }
  return labels;
}

/** Whether people mean this kernel by `text`: its full, short or bare function name. */
export function goesBy({ name }: Pick<Kernel, "name">, shortName: string, text: string): boolean {
  return [name, shortName, functionName(name), slugify(shortName, "_")].some(
    (spelling) => fold(spelling) === fold(text),
  );
}
