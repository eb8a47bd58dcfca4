import { ADVISED_RUNS } from "../../compare/judge.js";
import { type TargetResult, worstOutcome } from "../../compare/target.js";
import { type Figure, figureOf } from "../../model/figure.js";
import { groupBy, rankBy } from "../../support/collections.js";

/** One target for one variant, told by the result that decides it. */
export interface TargetView extends Omit<TargetResult, "wanted" | "measured" | "interval"> {
  wanted: Figure;
  measured: Figure | null;
  /** Empty where it rests on too few runs to be worth stating. */
  interval: Figure[];
  /** It is met on several figures or workloads, and this is the worst of them. */
  isWorstOfSeveral: boolean;
  advisedRuns: number;
}

export function targetViews(results: TargetResult[]): TargetView[] {
  const groups = groupBy(results, ({ name, variant, rule, wanted }) => [name, variant, rule, wanted].join("\n"));
  return [...groups.values()].map((same) => {
    const outcome = worstOutcome(same);
    const [nearest = same[0]] = rankBy(
      same.filter((result) => result.outcome === outcome),
      ({ rule, measured }) => measured && (rule === "atMost" ? measured : -measured),
    );
    const { rule, unit, wanted, measured, interval, reason } = nearest;
    const figure = (value: number): Figure => (rule === "speedup" ? { value, kind: "factor" } : figureOf(value, unit));
    return {
      ...nearest,
      wanted: figure(wanted),
      measured: measured === null ? null : figure(measured),
      interval: reason ? [] : (interval ?? []).map(figure),
      isWorstOfSeveral: outcome === "met" && same.length > 1,
      advisedRuns: ADVISED_RUNS,
    };
  });
}
