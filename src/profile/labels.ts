import { kernelLabels, type ShortName } from "../identity/kernel-labels.js";
import { functionName, plainSpelling } from "../identity/parse-name.js";
import { codeKey, type Kernel, type KernelId } from "../model/kernel.js";
import type { Series } from "../model/series.js";
import { settingText } from "../model/setting.js";
import { distinct, groupBy, remember } from "../support/collections.js";
import { fold, slugify } from "../support/text.js";

/** What a page calls a kernel, and what notes cite it by. */
export interface Label {
  label: string;
  id: string;
}

export type Labelled = Label & {
  /** The label without its setting or the number of its launch shape. */
  shortName: string;
};

type Scope = Pick<Series, "variant" | "workload">;

const scoped = ({ variant, workload }: Scope, key: KernelId): string => `${variant}\n${workload}\n${key}`;

/** A shape keeps its number in every series. The one shape of a name that changed keeps the number of the one it replaces. */
function numberShapes(series: Kernel[][]): Map<KernelId, number>[] {
  const known = new Map<KernelId, number>();
  return series.map((kernels) => {
    const keys = new Set(kernels.map(({ key }) => key));
    const [gone, ...moreGone] = (series[0] ?? []).filter(({ key }) => !keys.has(key));
    const [fresh, ...moreFresh] = kernels.filter(({ key }) => !known.has(key));
    const replaced = gone && fresh && moreGone.length + moreFresh.length === 0 ? known.get(gone.key) : undefined;
    return new Map(
      kernels.map(({ key }) => [
        key,
        key === fresh?.key && replaced ? replaced : remember(known, key, () => known.size + 1),
      ]),
    );
  });
}

/** Each build may tag a name anew, as Numba does. Names that differ only so are one, unless a series has two of them. */
function firstSpellings(series: string[][]): Map<string, string> {
  if (series.length < 2) return new Map();
  const alike = [...groupBy(distinct(series.flat()), plainSpelling).values()].filter(({ length }) => length > 1);
  const sets = series.map((names) => new Set(names));
  const neverMeet = (same: string[]): boolean => sets.every((set) => same.filter((name) => set.has(name)).length < 2);
  return new Map(alike.filter(neverMeet).flatMap((same) => same.map((name) => [name, same[0]])));
}

/** Gives every kernel of a study its label, once, so that a label means one kernel on the whole page. */
export class Labels {
  private readonly short: Map<string, ShortName>;
  private readonly firstSpellings: Map<string, string>;
  private readonly numbers = new Map<string, number>();
  private readonly ids = new Map<string, string>();
  // Notes cite the whole run and the GPU by these two.
  private readonly taken = new Set(["total", "gpu"]);

  /** The baseline comes first, since shapes are numbered in its launch order. */
  constructor(all: (Scope & { kernels: Kernel[] })[]) {
    const names = all.map(({ kernels }) => distinct(kernels.map(({ name }) => name)));
    this.firstSpellings = firstSpellings(names);
    this.short = kernelLabels(names.flat().map((name) => this.firstSpellings.get(name) ?? name));
    for (const group of groupBy(all, ({ workload }) => workload).values()) {
      const byName = group.map(({ kernels }) => groupBy(kernels, codeKey));
      const several = byName.flatMap((names) => [...names.values()].filter(({ length }) => length > 1));
      for (const name of distinct(several.map(([first]) => codeKey(first)))) {
        const numbered = numberShapes(byName.map((names) => names.get(name) ?? []));
        for (const [at, scope] of group.entries())
          for (const [key, number] of numbered[at] ?? []) this.numbers.set(scoped(scope, key), number);
      }
    }
  }

  of(scope: Scope, { key, name, setting }: Kernel): Labelled {
    const { label: shortName = name, literal = name } = this.short.get(this.firstSpellings.get(name) ?? name) ?? {};
    const number = this.numbers.get(scoped(scope, key));
    const suffix = (setting ? ` ${settingText(setting)}` : "") + (number ? ` #${number}` : "");
    return { ...this.labelled(shortName + suffix, literal + suffix), shortName };
  }

  /** Any label with its id, such as that of a group of kernels. */
  labelled(label: string, literal = label): Label {
    const id = remember(this.ids, label, () => {
      const stem = slugify(literal, "_") || "kernel";
      let free = stem;
      for (let suffix = 2; this.taken.has(free); suffix++) free = `${stem}_${suffix}`;
      this.taken.add(free);
      return free;
    });
    return { label, id };
  }
}

/** Whether people mean this kernel by `text`: its label, or its full, short or bare function name. */
export function goesBy(kernel: Labelled & { name: string }, text: string): boolean {
  const { name, shortName, label, id } = kernel;
  return (
    [name, shortName, label, id, functionName(name), slugify(shortName, "_")].some(
      (spelling) => fold(spelling) === fold(text),
    ) || slugify(text, "_") === id
  );
}
