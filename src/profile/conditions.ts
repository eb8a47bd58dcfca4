import { isSameGpu } from "../gpu/gpu-name.js";
import type { Notice } from "../model/notice.js";
import type { Conditions, Run, Versions } from "../model/run.js";
import { capturesOf, type Series } from "../model/series.js";
import { distinct, present } from "../support/collections.js";

export const FACTS = ["tool", "gpu", "cc", "sms", "clockControl", "cacheControl", "replayMode"] as const;

/** One value of a condition, and whether a person typed it. */
export interface Stated {
  value: string;
  typed: boolean;
}

export function reportedBy(runs: Run[], fact: keyof Conditions): Stated[] {
  return distinct(present(runs.map((run) => run.conditions[fact]))).map((value) => ({ value, typed: false }));
}

/** What the captures say, else what was declared. */
export function statedFor(series: Series, fact: keyof Conditions): Stated[] {
  // A pass for counters may run under other settings, but not on another GPU.
  const reported = reportedBy(fact === "gpu" ? capturesOf(series) : series.runs, fact);
  return reported.length > 0 ? reported : present([series.declared[fact]]).map((value) => ({ value, typed: true }));
}

export function agree(fact: keyof Conditions, values: Stated[]): boolean {
  const isSame = (a: Stated, b: Stated): boolean =>
    a.value === b.value || (fact === "gpu" && isSameGpu(a.value, b.value, a.typed || b.typed));
  return values.every((a) => values.every((b) => isSame(a, b)));
}

/** The known values, each once, as one text. */
export function joinedValues(values: (string | number | null | undefined)[]): string | null {
  return distinct(present(values)).join(" and ") || null;
}

/** Each fact as the captures give it, else as declared. */
export function conditionsOfAll(all: Series[]): Conditions {
  const runs = all.flatMap(capturesOf);
  const fact = (name: keyof Conditions): string | null =>
    joinedValues(runs.map(({ conditions }) => conditions[name])) ??
    joinedValues(all.map(({ declared }) => declared[name]));
  return Object.fromEntries(FACTS.map((name) => [name, fact(name)])) as Conditions;
}

export function versionsOf(all: Series[]): Versions {
  const runs = all.flatMap(capturesOf);
  const version = (name: keyof Versions): string | null => joinedValues(runs.map(({ versions }) => versions?.[name]));
  return { profiler: version("profiler"), driver: version("driver"), cuda: version("cuda") };
}

/** Where run.yaml or the command line says one thing and the captures another. */
export function disagreements(series: Series): Notice[] {
  return FACTS.flatMap((fact) => {
    const declared = series.declared[fact];
    const reported = reportedBy(capturesOf(series), fact);
    return !declared || reported.every((found) => agree(fact, [found, { value: declared, typed: true }]))
      ? []
      : [{ id: "device-disagrees", fact, reported: reported.map(({ value }) => value).join(" and "), declared }];
  });
}
