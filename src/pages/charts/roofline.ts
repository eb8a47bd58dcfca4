import { scaleLog } from "d3-scale";
import { type Rates, rateFigures } from "../../diagnose/rates.js";
import { distinctBy, present, rankBy, sum } from "../../support/collections.js";
import { count, figureText } from "../markdown/format.js";
import type { ProfileView } from "../profile-view.js";
import { axes, numbered, PLOT, scatterChart } from "./scatter.js";
import { INK, line, type Scale } from "./svg.js";

const TERA = 1e12;

function decades(values: number[], range: number[]): { scale: Scale; ticks: number[] } {
  const [first, last] = [Math.floor(Math.log10(Math.min(...values))), Math.ceil(Math.log10(Math.max(...values) * 1.5))];
  const ticks = Array.from({ length: last - first + 1 }, (_, at) => Number(`1e${first + at}`));
  return {
    scale: scaleLog([ticks[0] ?? 1, ticks.at(-1) ?? 10], range),
    ticks: ticks.filter((_, at) => ticks.length < 7 || at % 2 === 0),
  };
}

function roofName({ arithmetic, onTensorCores }: Rates): string {
  return `${arithmetic}${onTensorCores ? " tensor core" : ""}`;
}

export function rooflineChart({ kernels }: ProfileView): string | null {
  const placed = present(
    numbered(kernels).map((entry) => entry.kernel.roofline && { ...entry, ...entry.kernel.roofline }),
  );
  const bandwidth = placed[0]?.peakBandwidth;
  // A roofline of only the minor kernels would mislead.
  if (bandwidth === undefined || sum(placed.map(({ kernel }) => kernel.share ?? 100)) < 100 / 3) return null;
  // A type has one roof on the tensor cores and another off them. Each is drawn at its largest kernel's clock.
  const roofs = rankBy(
    distinctBy(placed, ({ kernel }) => roofName(kernel.rates)),
    ({ peakFlops }) => peakFlops,
  );
  const x = decades(
    [
      ...placed.map(({ flopsPerByte }) => flopsPerByte),
      ...roofs.flatMap(({ peakFlops }) => [peakFlops / bandwidth / 10, (peakFlops / bandwidth) * 3]),
    ],
    [PLOT.left, PLOT.right],
  );
  const [leftmost = 1] = x.scale.domain();
  const y = decades(
    [leftmost * bandwidth, ...placed.flatMap(({ flops, peakFlops }) => [flops, peakFlops])].map(
      (flops) => flops / TERA,
    ),
    [PLOT.bottom, PLOT.top],
  );
  const lines = roofs.flatMap(({ peakFlops }) => {
    const [ridge, top] = [x.scale(peakFlops / bandwidth), y.scale(peakFlops / TERA)];
    return [
      line(PLOT.left, y.scale((leftmost * bandwidth) / TERA), ridge, top, INK),
      line(ridge, top, PLOT.right, top, INK),
    ];
  });
  const points = placed.map((entry) => ({ ...entry, x: x.scale(entry.flopsPerByte), y: y.scale(entry.flops / TERA) }));
  return scatterChart(
    "Roofline, by each kernel's main arithmetic",
    points,
    [...axes({ ...x, title: "FLOP per DRAM byte" }, { ...y, title: "TFLOP/s" }), ...lines],
    {
      notes: [
        ...roofs.map(
          ({ kernel: { rates } }) => `${roofName(rates)} roof ${figureText(rateFigures(rates).peakOperationRate)}`,
        ),
        `DRAM roof ${count(bandwidth / TERA)} TB/s`,
      ],
    },
  );
}
