import { scaleLinear } from "d3-scale";
import { type Region, regionOf } from "../../diagnose/classify.js";
import type { Thresholds } from "../../diagnose/thresholds.js";
import { groupBy } from "../../support/collections.js";
import type { ProfileView } from "../profile-view.js";
import { axes, type Caption, covers, numbered, PLOT, scatterChart } from "./scatter.js";
import { CLASS_COLOURS, element, round } from "./svg.js";

const x = scaleLinear([0, 100], [PLOT.left, PLOT.right]).clamp(true);
const y = scaleLinear([0, 100], [PLOT.bottom, PLOT.top]).clamp(true);
const PERCENTS = Array.from({ length: 100 }, (_, percent) => percent);

const FILLS: Record<Region, string> = {
  ...CLASS_COLOURS,
  "both-low": CLASS_COLOURS["latency-bound"],
  "two-roofs": CLASS_COLOURS.unknown,
};

/** Asks the class rule about each point, so that the chart cannot disagree with the table. */
function regions(thresholds: Thresholds): string[] {
  const strips = PERCENTS.flatMap((compute) =>
    [...groupBy(PERCENTS, (memory) => regionOf(compute + 0.5, memory + 0.5, thresholds))].map(([region, row]) => {
      const [left, right] = [round(x(row[0])), round(x(row[0] + row.length))];
      return { region, outline: `M${left} ${round(y(compute))}H${right}V${round(y(compute + 1))}H${left}z` };
    }),
  );
  return [...groupBy(strips, ({ region }) => region)].map(([region, same]) =>
    element("path", { d: same.map(({ outline }) => outline).join(""), fill: FILLS[region], "fill-opacity": "0.14" }),
  );
}

/** Compute against memory throughput, over the regions of the class rule. */
export function classChart({ kernels }: ProfileView, thresholds: Thresholds): string | null {
  const points = numbered(kernels).flatMap((entry) => {
    const { memory, compute } = entry.kernel.metrics;
    return memory === undefined || compute === undefined ? [] : [{ ...entry, x: x(memory), y: y(compute) }];
  });
  if (points.length < 2) return null;
  const { roof, low } = thresholds;
  // A caption takes the first of its heights that is clear of the kernels.
  const caption = (lines: string[], memory: number, heights: number[]): Caption[] => {
    const choices = heights.map((compute) => lines.map((text, at) => ({ text, x: x(memory), y: y(compute - 5 * at) })));
    return (
      choices.find((texts) => !points.some((point) => texts.some((text) => covers(point, text)))) ?? choices[0] ?? []
    );
  };
  const middle = (low + roof) / 2;
  const captions = [
    ...caption(["latency-bound", "or launch-starved"], low / 2, [low - 8, low / 2, low / 4]),
    ...caption(["compute-bound"], 30, [94, roof, middle]),
    ...caption(["memory-bound"], 80, [40, 25, 10]),
    ...caption(["balanced"], middle - 1, [middle - 2]),
    ...caption(["either"], (roof + 100) / 2, [94, roof + 3]),
  ];
  const ticks = [0, 20, 40, 60, 80, 100];
  const ground = [
    ...regions(thresholds),
    ...axes({ scale: x, title: "Memory, % of peak", ticks }, { scale: y, title: "Compute, % of peak", ticks }),
  ];
  return scatterChart("Compute against memory throughput", points, ground, { captions });
}
