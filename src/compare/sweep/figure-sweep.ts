// Settings that were never profiled are ranked by an end-to-end figure.
import { present } from "../../support/collections.js";
import { judge, spreadOf } from "../judge.js";
import { endToEndSeries } from "../results.js";
import { isSpeed, type Scope } from "../timed-series.js";
import { type Exclusion, measuredFacts } from "./points.js";
import { scoresOf } from "./setting-scores.js";
import { timeAlone } from "./size-evidence.js";
import { byAmountOfWork, sizesAmong } from "./sizes.js";
import { standingsOf } from "./standings.js";
import { criterionAmong, outcomeOf, type Sweep, type SweepPlan, UNPROFILED, variesInSize } from "./sweep.js";

/** The first time or rate decides, or else the first figure. */
export function figureSweeps(scopes: Scope[], plan: SweepPlan, margin: number): Sweep[] {
  const { results, settings, failures } = plan;
  const figure = results.endToEnd.find(isSpeed) ?? results.endToEnd[0];
  if (!figure) return [];
  const higherIsBetter = figure.better === "higher";
  const tried = present(
    endToEndSeries({ ...results, endToEnd: [figure] }, scopes).map((series) => {
      const { variant, workload } = series;
      const [setting, spread] = [settings.get(variant), spreadOf(series)];
      const cost = spread ? spread.mean ** (higherIsBetter ? -1 : 1) : 0;
      const failure = failures.get(variant) ?? null;
      return setting && { setting, workload, series, spread, cost, failure, efforts: timeAlone(failure ? 0 : cost) };
    }),
  );
  const sizes = sizesAmong(tried, plan.sizes);
  const contests = byAmountOfWork(tried, sizes);
  const criterion = criterionAmong(contests, margin);
  return contests.map((trials) => {
    const { scores, vote } = scoresOf(trials, results.scores, plan.baseline);
    const entrants = trials.map((trial) => {
      const { setting, series, spread, cost, failure } = trial;
      const correctness = scores.get(trial) ?? [];
      const isWrong = correctness.some(({ outcome }) => outcome === "fail");
      const exclusion: Exclusion | null = failure ? "failed" : !spread ? "not-run" : isWrong ? "incorrect" : null;
      const facts = { ...measuredFacts(setting, series, spread, figure.unit), failure, correctness };
      return { series, cost, exclusion, facts };
    });
    const points = standingsOf(
      entrants,
      variesInSize(trials[0].setting, sizes)
        ? null
        : (from, to) => ({ ...judge(from.series, to.series, criterion, { higherIsBetter }), blockers: [] }),
    );
    return {
      ...UNPROFILED,
      ...outcomeOf(points),
      kernel: figure.name,
      source: "figure",
      per: "run",
      variant: null,
      workload: trials[0].workload || null,
      baseline: null,
      sizes,
      vote,
    };
  });
}
