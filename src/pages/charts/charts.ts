import type { Findings } from "../digest.js";
import { classChart } from "./classes.js";
import { ratioChart } from "./ratios.js";
import { rooflineChart } from "./roofline.js";
import { timeShareChart } from "./time-share.js";

/** The charts that this digest's data supports, as SVG by name. */
export function chartsOf({ profile, comparison, thresholds }: Findings): [string, string][] {
  const charts = comparison
    ? { ratios: ratioChart(comparison) }
    : profile && {
        "time-share": timeShareChart(profile),
        classes: classChart(profile, thresholds),
        roofline: rooflineChart(profile),
      };
  return Object.entries(charts ?? {}).flatMap(([name, svg]) => (svg ? [[name, svg]] : []));
}
