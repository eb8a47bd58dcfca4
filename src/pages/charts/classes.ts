import { scaleLinear } from "d3-scale";
import type { KernelClass } from "../../diagnose/classify.js";
import type { Thresholds } from "../../diagnose/thresholds.js";
import type { ProfileView } from "../profile-view.js";
import { axes, MOST_POINTS, numberedPoints, PLOT } from "./scatter.js";
import { CLASS_COLOURS, chart, element, label, MUTED, round } from "./svg.js";

type Corner = [memory: number, compute: number];

/** Compute against memory throughput, over the regions of the class rule. */
export function classChart({ kernels }: ProfileView, { roof, low, gap }: Thresholds): string | null {
  const x = scaleLinear([0, 100], [PLOT.left, PLOT.right]).clamp(true);
  const y = scaleLinear([0, 100], [PLOT.bottom, PLOT.top]).clamp(true);
  const points = kernels.slice(0, MOST_POINTS).flatMap((kernel) => {
    const { memory, compute } = kernel.metrics;
    return memory === undefined || compute === undefined ? [] : [{ kernel, x: x(memory), y: y(compute) }];
  });
  if (points.length < 2) return null;
  const region = (name: KernelClass, corners: Corner[]): string =>
    element("polygon", {
      points: corners.map(([m, c]) => `${round(x(m))},${round(y(c))}`).join(" "),
      fill: CLASS_COLOURS[name],
      "fill-opacity": "0.14",
    });
  const mirrored = (corners: Corner[]): Corner[] => corners.map(([m, c]) => [c, m]);
  const edge: Corner[] = [
    [low - gap, low],
    [roof - gap, roof],
    [roof, roof],
  ];
  const computeSide: Corner[] = [[0, low], ...edge, [100, 100], [0, 100]];
  const caption = (text: string, m: number, c: number): string =>
    label(x(m), y(c), text, { "text-anchor": "middle", fill: MUTED, "font-size": 12, "font-style": "italic" });
  const ticks = [0, 20, 40, 60, 80, 100];
  return chart("Compute against memory throughput", PLOT.height, [
    region("latency-bound", [
      [0, 0],
      [low, 0],
      [low, low],
      [0, low],
    ]),
    region("compute-bound", computeSide),
    region("memory-bound", mirrored(computeSide)),
    region("balanced", [[low, low], ...edge, ...mirrored(edge).reverse()]),
    caption("latency-bound or launch-starved", low / 2, low / 2 + 8),
    caption("compute-bound", 30, 94),
    caption("memory-bound", 83, 45),
    caption("balanced", (low + roof) / 2 - 1, (low + roof) / 2 - 2),
    ...axes({ scale: x, title: "Memory, % of peak", ticks }, { scale: y, title: "Compute, % of peak", ticks }),
    ...numberedPoints(points),
  ]);
}
