import { present } from "../support/collections.js";
import { type PrintedNumber, stepOf } from "../support/printed-number.js";
import { fold } from "../support/text.js";
import { type Change, type Criterion, judge } from "./judge.js";

/** A figure from outside the profiler. */
export interface Result {
  name: string;
  /** One entry for each run; null for a run that lacks the figure. */
  of(variant: string, workload: string): (PrintedNumber | null)[];
}

export interface EndToEnd extends Result {
  unit: string | null;
  better: "higher" | "lower";
}

export interface Score extends Result {
  absolute: number | null;
  /** A fraction of the baseline's score. */
  relative: number | null;
  /** The build whose scores are right, if not the baseline. It needs no captures. */
  reference: string | null;
  /** Lines of the results file that no digest uses. One of them may be a failing run with a mistyped name. */
  unusedLines: number[];
}

export interface Results {
  endToEnd: EndToEnd[];
  scores: Score[];
}

export const NO_RESULTS: Results = { endToEnd: [], scores: [] };

export function isReference({ scores }: Results, variant: string): boolean {
  return scores.some(({ reference }) => reference !== null && fold(reference) === fold(variant));
}

export interface EndToEndChange extends Change {
  name: string;
  unit: string | null;
  better: "higher" | "lower";
}

export type Sides = Record<"baseline" | "candidate", { variant: string; workload: string }>;

export function judgeEndToEnd(
  { name, unit, better, of }: EndToEnd,
  { baseline, candidate }: Sides,
  criterion: Criterion,
  blocked: boolean,
): EndToEndChange {
  const [before = [], after = []] = [baseline, candidate].map(({ variant, workload }) =>
    present(of(variant, workload)),
  );
  // The finest step counts, since a spreadsheet drops trailing zeros.
  const resolution = Math.min(...[...before, ...after].map(stepOf));
  const sample = (figures: PrintedNumber[]): { values: number[]; resolution: number } => ({
    values: figures.map(({ value }) => value),
    resolution,
  });
  const change = judge(sample(before), sample(after), criterion, { higherIsBetter: better === "higher", blocked });
  return { name, unit, better, ...change };
}
