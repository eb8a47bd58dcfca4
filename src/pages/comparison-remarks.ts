// What a reader must know of the runs before trusting a comparison's figures.
import type { ClockChange } from "../compare/clock.js";
import { type Change, isOftenApart } from "../compare/judge.js";
import type { LongLaunch } from "../compare/long-launch.js";
import { SIDES } from "../compare/pair.js";
import type { Scope } from "../compare/timed-series.js";
import type { WorkloadComparison } from "../compare/workload.js";
import { type Figure, figureOf } from "../model/figure.js";
import { distinctBy, rankBy } from "../support/collections.js";
import { type Capped, capped } from "./capped.js";

/** Runs of one figure that lie apart from the others. */
export interface OutlierRemark extends Scope {
  /** A kernel's label, or else the figure's name. */
  label: string | null;
  name: string;
  values: Figure[];
  usual: Figure;
  runs: number;
  /** They are too many to be a disturbance, so the verdict counts them. */
  areCounted: boolean;
}

export interface ClockRemark extends Scope, ClockChange {
  /** The sides had one clock on the whole, though their runs did not. */
  isWithinSides: boolean;
  /** Figures whose cycles moved while their time did not. */
  undecided: { label: string | null; ratio: number | null }[];
}

export type LongLaunchRemark = Scope & LongLaunch & { label: string; isDeciding: boolean };

const MOST_OUTLIERS = 4;
const MOST_REMARKS = 3;

type Judged = Pick<Change, "baseline" | "candidate" | "clock" | "longLaunch" | "reason" | "ratio">;

/** The total and the kernels that pass the test. A lone kernel is the total. */
function judgedIn(
  { total, kernels }: WorkloadComparison,
  test: (change: Judged) => unknown,
): { label: string | null; change: Judged }[] {
  const each = kernels.filter(test).map((change) => ({ label: change.label, change }));
  return kernels.length === 1 || !test(total) ? each : [{ label: null, change: total }, ...each];
}

const hasOutliers = (change: Judged): boolean => SIDES.some((side) => change[side]?.outliers.length);

export function outlierRemarks(all: WorkloadComparison[], baseline: string): Capped<OutlierRemark> {
  const remarks = all.flatMap((entry) =>
    [
      ...entry.endToEnd.map((change) => ({ label: null, name: change.name, unit: change.unit, change })),
      // Cautions has those of a step's kernels, which decide nothing.
      ...(entry.isOfSteps ? [] : judgedIn(entry, hasOutliers)).map((one) => ({
        ...one,
        name: "kernel time",
        unit: "ns",
      })),
    ].flatMap(({ label, name, unit, change }) =>
      SIDES.flatMap((side) => {
        const spread = change[side];
        if (!spread?.outliers.length) return [];
        const scope = { variant: side === "baseline" ? baseline : entry.variant, workload: entry.workload };
        const values = spread.outliers.map((value) => figureOf(value, unit));
        const usual = figureOf(spread.mean, unit);
        return [{ ...scope, label, name, values, usual, runs: spread.runs, areCounted: isOftenApart(spread) }];
      }),
    ),
  );
  const once = distinctBy(remarks, ({ variant, workload, label, name }) => [variant, workload, label, name].join("\n"));
  const wholesFirst = rankBy(once, ({ label }) => Number(label === null));
  return capped(wholesFirst, MOST_OUTLIERS);
}

/** Only where the clock changed a verdict, or is large enough to be seen in the figures. */
export function clockRemarks(all: WorkloadComparison[], margin: number): ClockRemark[] {
  const isApart = ({ baseline, candidate }: ClockChange): boolean => Math.abs(candidate / baseline - 1) > margin / 100;
  const remarks = all.flatMap((entry) => {
    const judged = judgedIn(entry, ({ clock }) => clock?.isRestated);
    const restated = judged[0]?.change.clock;
    const clock = restated ?? entry.total.clock;
    if (!clock || !(restated || isApart(clock))) return [];
    const undecided = judged.flatMap(({ label, change: { reason, ratio } }) =>
      reason === "clock" ? [{ label, ratio }] : [],
    );
    return [{ ...clock, variant: entry.variant, workload: entry.workload, isWithinSides: !isApart(clock), undecided }];
  });
  return remarks.slice(0, MOST_REMARKS);
}

export function longLaunchRemarks(all: WorkloadComparison[]): LongLaunchRemark[] {
  const remarks = all.flatMap(({ variant, workload, kernels }) =>
    kernels.flatMap(({ label, longLaunch, reason }) =>
      longLaunch ? [{ variant, workload, label, ...longLaunch, isDeciding: reason === "long-launch" }] : [],
    ),
  );
  return rankBy(remarks, ({ isDeciding }) => Number(isDeciding)).slice(0, MOST_REMARKS);
}
