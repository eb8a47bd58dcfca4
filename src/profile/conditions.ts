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

/** Each fact as the captures give it, else as declared. Several values are joined. */
export function conditionsOfAll(all: Series[]): Conditions {
  const runs = all.flatMap(capturesOf);
  const fact = (name: keyof Conditions): string | null => {
    const found = reportedBy(runs, name).map(({ value }) => value);
    return (
      (found.length > 0 ? found : distinct(present(all.map(({ declared }) => declared[name])))).join(" and ") || null
    );
  };
  return Object.fromEntries(FACTS.map((name) => [name, fact(name)])) as Conditions;
}

/** Several values are joined. */
export function versionsOf(all: Series[]): Versions {
  const known = present(all.flatMap(capturesOf).map(({ versions }) => versions));
  const joined = (name: keyof Versions): string | null =>
    distinct(present(known.map((versions) => versions[name]))).join(" and ") || null;
  return { profiler: joined("profiler"), driver: joined("driver"), cuda: joined("cuda") };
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
