import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import {
  CHARACTER_WIDTH,
  CLASS_COLOURS,
  chart,
  element,
  fitted,
  label,
  line,
  MUTED,
  RULE,
  type Scale,
  WIDTH,
} from "./svg.js";

export const PLOT = { left: 64, right: 380, top: 44, bottom: 344 };
const MOST_POINTS = 12;
const KEY_TOP = PLOT.bottom + 62;
const KEY_ROW = 22;

interface Numbered {
  kernel: DiagnosedKernel;
  number: number;
}

/** A kernel's number is its rank in the table, so it is the same in every chart. */
export function numbered(kernels: DiagnosedKernel[]): Numbered[] {
  return kernels.slice(0, MOST_POINTS).map((kernel, at) => ({ kernel, number: at + 1 }));
}

export interface Axis {
  scale: Scale;
  title: string;
  ticks: number[];
}

function tickText(tick: number): string {
  return `${tick}`.length > 4 ? tick.toExponential().replace("+", "") : `${tick}`;
}

export function axes(x: Axis, y: Axis): string[] {
  const { left, right, top, bottom } = PLOT;
  const centred = { "text-anchor": "middle", fill: MUTED };
  const middle = (top + bottom) / 2;
  return [
    element("rect", { x: left, y: top, width: right - left, height: bottom - top, fill: "none", stroke: RULE }),
    ...x.ticks.map((tick) => label(x.scale(tick), bottom + 17, tickText(tick), centred)),
    ...y.ticks.map((tick) => label(left - 6, y.scale(tick) + 4, tickText(tick), { "text-anchor": "end", fill: MUTED })),
    label((left + right) / 2, bottom + 36, x.title, centred),
    label(18, middle, y.title, { ...centred, transform: `rotate(-90 18 ${middle})` }),
  ];
}

/** A text on the plot, which discs keep clear of. */
export interface Caption {
  text: string;
  x: number;
  y: number;
}

const RADIUS = 10;

export function covers(spot: { x: number; y: number }, { text, x, y }: Caption): boolean {
  return Math.abs(spot.x - x) < RADIUS + (text.length * CHARACTER_WIDTH) / 2 && Math.abs(spot.y - y + 4) < RADIUS + 7;
}

/** Names would collide on the plot, so each kernel gets a numbered disc, and a line with its name and class under it. */
export function scatterChart(
  title: string,
  points: (Numbered & { x: number; y: number })[],
  ground: string[],
  { captions = [], notes = [] }: { captions?: Caption[]; notes?: string[] },
): string {
  const placed: { x: number; y: number }[] = [];
  const keyTop = KEY_TOP + notes.length * KEY_ROW;
  const disc = (x: number, y: number, number: number, fill: string): string[] => [
    element("circle", { cx: x, cy: y, r: RADIUS, fill, stroke: "#fff" }),
    label(x, y + 4.5, `${number}`, { "text-anchor": "middle", "font-weight": "bold", fill: "#fff" }),
  ];
  const layers = points.map(({ kernel, number, x, y }, at) => {
    const fill = CLASS_COLOURS[kernel.class];
    // A disc that would cover another, or a caption, steps aside, with a line back to its true place.
    const inward = { x: x < (PLOT.left + PLOT.right) / 2 ? 1 : -1, y: y < (PLOT.top + PLOT.bottom) / 2 ? 1 : -1 };
    const spots = [0, 1, 2, 3, 4, 5].flatMap((ring) =>
      Array.from({ length: ring + 1 }, (_, step) => ({
        x: x + inward.x * 2 * RADIUS * (ring - step),
        y: y + inward.y * 2 * RADIUS * step,
      })),
    );
    const spot = spots.find(
      (next) =>
        placed.every((other) => Math.hypot(other.x - next.x, other.y - next.y) >= 18) &&
        !captions.some((caption) => covers(next, caption)),
    ) ?? { x, y };
    placed.push(spot);
    const keyY = keyTop + at * KEY_ROW;
    return {
      leader:
        spot.x === x && spot.y === y
          ? []
          : [line(x, y, spot.x, spot.y, fill), element("circle", { cx: x, cy: y, r: 2, fill })],
      marks: [
        ...disc(spot.x, spot.y, number, fill),
        ...disc(26, keyY, number, fill),
        label(42, keyY + 4, fitted(kernel.label)),
        label(WIDTH - 16, keyY + 4, kernel.class, { "text-anchor": "end", fill: MUTED }),
      ],
    };
  });
  const marks = [...layers.flatMap(({ leader }) => leader), ...layers.flatMap((layer) => layer.marks)];
  const texts = [
    ...captions.map(({ text, x, y }) =>
      label(x, y, text, { "text-anchor": "middle", fill: MUTED, "font-style": "italic" }),
    ),
    ...notes.map((note, at) => label(16, KEY_TOP + 4 + at * KEY_ROW, note, { fill: MUTED })),
  ];
  return chart(title, keyTop + points.length * KEY_ROW, [...ground, ...texts, ...marks]);
}
