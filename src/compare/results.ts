import { present } from "../support/collections.js";
import { type PrintedNumber, stepOf } from "../support/printed-number.js";
import { fold } from "../support/text.js";
import type { Scope, TimedSeries } from "./timed-series.js";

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

export type Sides = Record<"baseline" | "candidate", Scope>;

/** Each end-to-end figure of each variant on each workload, measured or not. */
export function endToEndSeries({ endToEnd }: Results, scopes: Scope[]): TimedSeries[] {
  return endToEnd.flatMap(({ name, unit, better, of }) => {
    const measured = scopes.map(({ variant, workload }) => ({
      variant,
      workload,
      runs: present(of(variant, workload)),
    }));
    return measured.map(({ runs, ...scope }): TimedSeries => {
      const beside = measured.filter(({ workload }) => workload === scope.workload).flatMap((other) => other.runs);
      // The finest step counts, since a spreadsheet drops trailing zeros.
      const resolution = Math.min(...beside.map(stepOf));
      return { kind: "end-to-end", name, unit, better, ...scope, values: runs.map(({ value }) => value), resolution };
    });
  });
}
