import type { Run } from "../../model/run.js";
import { sum } from "../../support/collections.js";

/** In percent. Runs that took turns share their drift; those of another day or machine do not, even at one clock. */
const OTHER_DAY_MARGIN = 5;
/** In percent. Power limits move a free-running clock by up to a tenth. */
const MOST_CLOCK_ALLOWANCE = 10;

/** Cycles a nanosecond; NaN where the runs have no cycles. */
function clockOf(runs: Run[]): number {
  const kernels = runs.flatMap((run) => run.kernels).filter(({ metrics, totalNs }) => metrics.cycles && totalNs);
  return (
    sum(kernels.map(({ metrics, timed }) => (metrics.cycles ?? 0) * timed)) /
    sum(kernels.map(({ totalNs }) => totalNs ?? 0))
  );
}

/** The change, in percent, that an unchanged build may show against stored runs. */
export function driftMargin(ownMargin: number, stored: Run[], fresh: Run[]): number {
  const clockGap = 100 * Math.abs(clockOf(stored) / clockOf(fresh) - 1) || 0;
  return Math.max(ownMargin, OTHER_DAY_MARGIN + Math.min(Math.round(clockGap), MOST_CLOCK_ALLOWANCE));
}
