// What steps, benchmarks and end-to-end figures give, so that one rule judges them and one history follows them.
import { agree } from "../profile/conditions.js";
import { distinct, groupBy, present } from "../support/collections.js";
import type { Blocker } from "./comparability.js";
import type { Sample } from "./interval.js";
import { type Change, type Criterion, hasMoved, judge, type Verdict } from "./judge.js";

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
  /** Its tool says that it went wrong, so it has no values. */
  hasFailed?: boolean | undefined;
  /** How much a mean is taken over, in such words. It must be equal too, if it matters on either side. */
  extent?: { words: string; matters: boolean } | undefined;
  /** It explains a result and decides nothing, as a step's idle share does. Only history follows it. */
  isContext?: boolean | undefined;
}

/** How a page says a verdict. Only a time or a rate is faster or slower. */
export type VerdictWord = Verdict | "higher" | "lower";

export interface FigureChange extends Change, TimedFigure {
  word: VerdictWord;
}

const TIME =
  /^(?:[nuµμm]?s|[num]?secs?|(?:nano|micro|milli)?seconds?|minutes?|hours?|\w*time|latency|duration|elapsed|wall|walltime|speed)$/;
const RATE = /^(?:\w*(?:fps|flops|[qrt]ps|bps|hz)|[nuµm]?s|sec|second|min|minute|throughput|bandwidth|speed|speedup)$/;

/** Whether its unit or its name says that it is a time or a rate. */
export function isSpeed({ name, unit, better }: Omit<TimedFigure, "kind">): boolean {
  const has = (pattern: RegExp, text: string): boolean => {
    const words = text.replace(/(?<=[a-z])(?=[A-Z][a-z])/g, " ").split(/\P{L}+/u);
    return words.some((word) => pattern.test(word.toLowerCase()));
  };
  // "ms per frame" is a time, and "stalls per second" is not.
  return (
    unit === "ns" ||
    [name, unit ?? ""].some((text) =>
      better === "higher" ? has(RATE, text) : has(TIME, text.split(/\/|(?<![a-z])per(?![a-z])/)[0] ?? ""),
    )
  );
}

export function verdictWord(figure: TimedFigure, verdict: Verdict): VerdictWord {
  if (!hasMoved({ verdict }) || isSpeed(figure)) return verdict;
  return (verdict === "faster") === (figure.better === "higher") ? "higher" : "lower";
}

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

/** Whole programs may be compared across GPUs, but a step's parts would not add up. */
export function figureBlockers({ kind, name, baseline, candidate }: FigurePair): Blocker[] {
  if (!baseline || !candidate) return [];
  const gpus = present([baseline.gpu, candidate.gpu]);
  const stated = gpus.map((value) => ({ value, typed: false }));
  if (kind === "step" && !agree("gpu", stated)) return [{ id: "conditions", fact: "gpu", values: gpus }];
  const methods = [baseline.method ?? "plainly", candidate.method ?? "plainly"];
  if (baseline.method !== candidate.method) return [{ id: "method", name, values: methods }];
  const extents = present([baseline.extent, candidate.extent]);
  const values = distinct(extents.map(({ words }) => words));
  return values.length > 1 && extents.some(({ matters }) => matters) ? [{ id: "method", name, values }] : [];
}

export function judgeFigure(pair: FigurePair, criterion: Criterion, blocked = false): FigureChange {
  const { baseline = NOT_MEASURED, candidate = NOT_MEASURED, ...figure } = pair;
  const change = judge(baseline, candidate, criterion, {
    higherIsBetter: figure.better === "higher",
    blocked: blocked || figureBlockers(pair).length > 0,
  });
  return { ...figure, ...change, word: verdictWord(figure, change.verdict) };
}
