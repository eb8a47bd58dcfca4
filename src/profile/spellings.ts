// The captures of one program may spell a kernel's name differently.
import { functionName, parseName } from "../identity/parse-name.js";
import { canBeOneKernel } from "../identity/relation.js";
import type { Kernel, KernelId } from "../model/kernel.js";
import type { Run } from "../model/run.js";
import { distinct, groupBy, rankBy } from "../support/collections.js";

const namesIn = ({ kernels }: Run): string[] => distinct(kernels.map(({ name }) => name));

/** `other` gives a kernel its key, and whatever else it is to be known by. */
export function rekeyed(run: Run, other: (kernel: Kernel) => Partial<Kernel> & Pick<Kernel, "key">): Run {
  const keys = new Map(run.kernels.map((kernel) => [kernel.key, other(kernel).key]));
  const keyOf = (key: KernelId): KernelId => keys.get(key) ?? key;
  const respelled = (kernel: Kernel): Kernel => ({
    ...kernel,
    ...other(kernel),
    followers: new Map([...kernel.followers].map(([key, count]) => [keyOf(key), count])),
  });
  const parts = (all: Run["sizes"]) => all && new Map([...all].map(([key, some]) => [keyOf(key), some.map(respelled)]));
  return {
    ...run,
    kernels: run.kernels.map(respelled),
    sizes: parts(run.sizes),
    configurations: parts(run.configurations),
    startUp: run.startUp && new Set([...run.startUp].map(keyOf)),
  };
}

/** A key starts with its kernel's name. */
function renamed(run: Run, spellings: Map<string, string>): Run {
  return rekeyed(run, ({ key, name }) => {
    const spelling = spellings.get(name) ?? name;
    return { key: spelling + key.slice(name.length), name: spelling };
  });
}

/** Gives each kernel the plainest and fullest name that any run has for it, where only one kernel fits. */
export function withOneSpelling(runs: Run[]): Run[] {
  const legibility = (run: Run): number => {
    const names = namesIn(run);
    const isPoor = (name: string): boolean => name.startsWith("_Z") || parseName(name).isCut;
    return names.some(isPoor) ? 0 : names.length * (names.some((name) => name.includes("(")) ? 2 : 1);
  };
  if (runs.every((run) => namesIn(run).join() === namesIn(runs[0] as Run).join())) return runs;
  const known = new Set<string>();
  const respelled = new Map<Run, Run>();
  for (const run of rankBy(runs, legibility)) {
    const own = new Set(namesIn(run));
    const free = groupBy(
      [...known].filter((name) => !own.has(name)),
      functionName,
    );
    const matches = [...own].flatMap((name) => {
      const [only, rival] = known.has(name)
        ? []
        : (free.get(functionName(name)) ?? []).filter((other) => canBeOneKernel(name, other));
      return only && !rival ? [[name, only] as const] : [];
    });
    const spellings = new Map(
      [...groupBy(matches, ([, other]) => other).values()].flatMap((same) => (same.length > 1 ? [] : same)),
    );
    for (const name of own) known.add(spellings.get(name) ?? name);
    if (spellings.size > 0) respelled.set(run, renamed(run, spellings));
  }
  return runs.map((run) => respelled.get(run) ?? run);
}
