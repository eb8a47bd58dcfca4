import { present } from "../support/collections.js";
import { type PrintedNumber, stepOf } from "../support/printed-number.js";
import { fold } from "../support/text.js";
import type { Summary } from "./interval.js";
import { isSpeed, type Scope, type TimedSeries } from "./timed-series.js";

/** A figure from outside the profiler. */
export interface Result {
  name: string;
  /** One entry for each run; null for a run that lacks the figure. */
  of(variant: string, workload: string): (PrintedNumber | null)[];
}

export interface EndToEnd extends Result {
  unit: string | null;
  better: "higher" | "lower";
  /** Where a median or a mean is all that is given: what it sums up, in the figure's unit. */
  summaryOf?(variant: string, workload: string): Summary | undefined;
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

/** A whole number that every run repeats was counted, and not rounded. */
const isOneCount = (runs: PrintedNumber[]): boolean =>
  runs.every((run) => stepOf(run) === 1 && run.value === runs[0]?.value);

export type Sides = Record<"baseline" | "candidate", Scope>;

/** Each end-to-end figure of each variant on each workload, measured or not. */
export function endToEndSeries({ endToEnd }: Results, scopes: Scope[]): TimedSeries[] {
  return endToEnd.flatMap(({ name, unit, better, of, summaryOf }) => {
    const figure = { kind: "end-to-end", name, unit, better } as const;
    const measured = scopes.map(({ variant, workload }) => ({
      variant,
      workload,
      runs: present(of(variant, workload)),
    }));
    return measured.map(({ runs, ...scope }): TimedSeries => {
      const beside = measured.filter(({ workload }) => workload === scope.workload).map((other) => other.runs);
      const isExact = !isSpeed(figure) && beside.every(isOneCount);
      // The finest step counts, since a spreadsheet drops trailing zeros.
      const resolution = isExact ? 0 : Math.min(...beside.flat().map(stepOf));
      return {
        ...figure,
        ...scope,
        values: runs.map(({ value }) => value),
        resolution,
        summary: summaryOf?.(scope.variant, scope.workload),
      };
    });
  });
}
