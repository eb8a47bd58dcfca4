import { scaleLinear } from "d3-scale";
import { figureOf } from "../../model/figure.js";
import type { Speed } from "../../study/speeds.js";
import { distinct, type NonEmpty } from "../../support/collections.js";
import { figureText } from "../markdown/format.js";
import type { SpeedsView } from "../speeds/speeds-view.js";
import { chart, element, fitted, INK, label, MUTED, WIDTH } from "./svg.js";

const MARGIN = 16;
const HEADING_HEIGHT = 24;
const ROW_HEIGHT = 32;
const BAR = "#9ecae1";
const MOST_DOTS = 30;
/** Bars start at zero, and a run that lies far apart is drawn at the edge. */
const ROOM_FOR_RUNS = 1.1;

function rowOf({ spread, unit }: Speed, name: string, x: (value: number) => number, top: number): string[] {
  if (!spread) return [];
  const { mean, values, outliers } = spread;
  const dots = values.length > MOST_DOTS ? [spread.min, spread.max, ...outliers] : values.length > 1 ? values : [];
  const look = (value: number): Record<string, string | number> =>
    outliers.includes(value) ? { r: 3.5, fill: "#fff", stroke: INK } : { r: 2, fill: INK };
  return [
    label(MARGIN, top + 13, fitted(name, 46)),
    label(WIDTH - MARGIN, top + 13, figureText(figureOf(mean, unit)), { "text-anchor": "end" }),
    element("rect", { x: MARGIN, y: top + 17, width: Math.max(1, x(mean) - MARGIN), height: 10, fill: BAR }),
    ...distinct(dots.map((value) => element("circle", { cx: x(value), cy: top + 22, ...look(value) }))),
  ];
}

function partsOf({ name, variant, workload, benchmark }: Speed): string[] {
  const device = benchmark?.device ?? "";
  return [device ? name.replace(` on ${device}`, "") : name, variant, workload, device];
}

function groupOf(group: NonEmpty<Speed>, top: number): string[] {
  const [first] = group;
  const isShared = partsOf(first).map((part, at) => group.every((speed) => partsOf(speed)[at] === part));
  const textOf = (speed: Speed, shared: boolean): string =>
    partsOf(speed)
      .filter((part, at) => part && isShared[at] === shared)
      .join(", ");
  const most = Math.max(...group.map(({ spread }) => spread?.mean ?? 0));
  const x = scaleLinear([0, most * ROOM_FOR_RUNS], [MARGIN, WIDTH - MARGIN]).clamp(true);
  return [
    label(MARGIN, top + 16, `${fitted(textOf(first, true) || "Time", 34)} (${first.better} is better)`, {
      "font-weight": "bold",
    }),
    ...group.flatMap((speed, at) => rowOf(speed, textOf(speed, false), x, top + HEADING_HEIGHT + at * ROW_HEIGHT)),
  ];
}

/** A bar for each stated figure, with a dot for each run. Each group has its own scale. */
export function speedsChart({ charted }: SpeedsView): string | null {
  if (charted.length === 0) return null;
  let top = 34;
  const parts = charted.flatMap((group) => {
    const own = groupOf(group, top);
    top += HEADING_HEIGHT + group.length * ROW_HEIGHT;
    return own;
  });
  const spreads = charted.flat().map(({ spread }) => spread);
  const key = [
    spreads.some((spread) => spread && spread.values.length > 1) ? "Dots are runs." : "",
    spreads.some((spread) => spread?.outliers.length) ? "A ring lies apart, and is not counted." : "",
  ]
    .join(" ")
    .trim();
  return chart("Measured figures", top + (key ? 30 : 10), [
    ...parts,
    ...(key ? [label(MARGIN, top + 17, key, { fill: MUTED })] : []),
  ]);
}
