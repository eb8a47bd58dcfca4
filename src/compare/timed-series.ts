// What steps, benchmarks and end-to-end figures give, so that one rule judges them and one history follows them.
import { groupBy } from "../support/collections.js";
import type { Sample } from "./interval.js";
import { type Change, type Criterion, judge } from "./judge.js";

/** One variant on one workload. A name is empty where there is only one. */
export interface Scope {
  variant: string;
  workload: string;
}

export interface TimedFigure {
  kind: "end-to-end" | "benchmark" | "step";
  name: string;
  /** Times in `ns` are printed in a unit that suits them. */
  unit: string | null;
  better: "higher" | "lower";
}

/** One figure of one build, with one value for each independent run. */
export interface TimedSeries extends TimedFigure, Scope, Sample {
  /** Where the captures and run.yaml do not name it. */
  gpu?: string | undefined;
  /** How it was measured, in words that follow "measured", such as "with Python stacks". Unequal ones get no verdict. */
  method?: string | undefined;
  /** It explains a result and decides nothing, as a step's idle share does. Only history follows it. */
  isContext?: boolean | undefined;
}

export interface FigureChange extends Change, TimedFigure {}

const NOT_MEASURED: Sample = { values: [], resolution: 0 };

export const figureKey = ({ kind, name, unit }: TimedFigure): string => `${kind}\n${name}\n${unit}`;

/** One figure on the two sides, of which one may lack it. */
export interface FigurePair extends TimedFigure {
  baseline: TimedSeries | undefined;
  candidate: TimedSeries | undefined;
}

export function pairFigures(all: TimedSeries[], baseline: string, { variant, workload }: Scope): FigurePair[] {
  const own = all.filter((one) => one.workload === workload && [baseline, variant].includes(one.variant));
  return [...groupBy(own, figureKey).values()].flatMap((same) => {
    const { kind, name, unit, better, isContext } = same[0];
    const of = (side: string): TimedSeries | undefined => same.find((one) => one.variant === side);
    return isContext ? [] : [{ kind, name, unit, better, baseline: of(baseline), candidate: of(variant) }];
  });
}

export function judgeFigure(
  { baseline, candidate, ...figure }: FigurePair,
  criterion: Criterion,
  blocked = false,
): FigureChange {
  return {
    ...figure,
    ...judge(baseline ?? NOT_MEASURED, candidate ?? NOT_MEASURED, criterion, {
      higherIsBetter: figure.better === "higher",
      blocked: blocked || baseline?.method !== candidate?.method,
    }),
  };
}
