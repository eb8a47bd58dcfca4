import type { AnalysisView } from "../digest.js";
import { classChart } from "./classes.js";
import { heatMap } from "./heat-map.js";
import { ratioChart } from "./ratios.js";
import { rooflineChart } from "./roofline.js";
import { speedsChart } from "./speeds.js";
import { stepChart } from "./step.js";
import { timeShareChart } from "./time-share.js";

/** The charts that this digest's data supports, as SVG by name. */
export function chartsOf(view: AnalysisView): [string, string][] {
  const { profile, comparison, sweeps, thresholds } = view;
  const charts = comparison
    ? { ratios: ratioChart(comparison) }
    : profile &&
      sweeps.rows.length === 0 && {
        "time-share": timeShareChart(profile),
        classes: classChart(profile, thresholds),
        roofline: rooflineChart(profile),
      };
  const [swept] = [...sweeps.rows, ...view.benchmarkSweeps.rows];
  const [sweep, speeds] = [swept && heatMap(swept), view.speeds && speedsChart(view.speeds)];
  return Object.entries({ ...charts, step: stepChart(view), sweep, speeds }).flatMap(([name, svg]) =>
    svg ? [[name, svg]] : [],
  );
}
