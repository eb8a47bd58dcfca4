import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import { CLASS_COLOURS, element, label, line, MUTED, RULE, type Scale } from "./svg.js";

export const PLOT = { left: 64, right: 404, top: 44, bottom: 384, height: 432 };
export const MOST_POINTS = 12;

export interface Axis {
  scale: Scale;
  title: string;
  ticks: number[];
}

export function axes(x: Axis, y: Axis): string[] {
  const { left, right, top, bottom } = PLOT;
  const centred = { "text-anchor": "middle", fill: MUTED };
  const middle = (top + bottom) / 2;
  return [
    element("rect", { x: left, y: top, width: right - left, height: bottom - top, fill: "none", stroke: RULE }),
    ...x.ticks.map((tick) => label(x.scale(tick), bottom + 17, `${tick}`, centred)),
    ...y.ticks.map((tick) => label(left - 6, y.scale(tick) + 4, `${tick}`, { "text-anchor": "end", fill: MUTED })),
    label((left + right) / 2, bottom + 36, x.title, centred),
    label(18, middle, y.title, { ...centred, transform: `rotate(-90 18 ${middle})` }),
  ];
}

/** Generated names differ at their ends, so the middle gives way. */
function keyName(name: string): string {
  return name.length > 40 ? `${name.slice(0, 23)}…${name.slice(-16)}` : name;
}

/** Names would collide on the plot, so each kernel gets a numbered disc and a line in the key. */
export function numberedPoints(points: { kernel: DiagnosedKernel; x: number; y: number }[]): string[] {
  const placed: { x: number; y: number }[] = [];
  const disc = (x: number, y: number, number: number, fill: string): string[] => [
    element("circle", { cx: x, cy: y, r: 9, fill, stroke: "#fff" }),
    label(x, y + 4, `${number}`, { "text-anchor": "middle", "font-size": 11, "font-weight": "bold", fill: "#fff" }),
  ];
  const layers = points.map(({ kernel, x, y }, at) => {
    const fill = CLASS_COLOURS[kernel.class];
    // A disc that would cover another steps aside, with a line back to its true place.
    const inward = { x: x < (PLOT.left + PLOT.right) / 2 ? 1 : -1, y: y < (PLOT.top + PLOT.bottom) / 2 ? 1 : -1 };
    const spots = [0, 1, 2, 3].flatMap((ring) =>
      Array.from({ length: ring + 1 }, (_, step) => ({
        x: x + inward.x * 20 * (ring - step),
        y: y + inward.y * 20 * step,
      })),
    );
    const spot = spots.find((next) =>
      placed.every((other) => Math.hypot(other.x - next.x, other.y - next.y) >= 16),
    ) ?? { x, y };
    placed.push(spot);
    const keyY = PLOT.top + 12 + at * 24;
    return {
      leader:
        spot.x === x && spot.y === y
          ? []
          : [line(x, y, spot.x, spot.y, fill), element("circle", { cx: x, cy: y, r: 2, fill })],
      marks: [
        ...disc(spot.x, spot.y, at + 1, fill),
        ...disc(PLOT.right + 26, keyY, at + 1, fill),
        label(PLOT.right + 41, keyY + 4, keyName(kernel.label), { "font-size": 11 }),
      ],
    };
  });
  return [...layers.flatMap(({ leader }) => leader), ...layers.flatMap(({ marks }) => marks)];
}
