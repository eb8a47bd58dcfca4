import { scaleLog } from "d3-scale";
import type { Point } from "../../compare/sweep/points.js";
import type { Sweep } from "../../compare/sweep/sweep.js";
import { fixed } from "../markdown/format.js";
import { gridOf } from "../sweep/grid.js";
import { CHARACTER_WIDTH, chart, element, fitted, INK, label, MUTED, WIDTH } from "./svg.js";

const MOST_ROWS = 30;
const MARGIN = 16;
const ROW_HEIGHT = 24;
const LINE_HEIGHT = 17;
const LEAST_CELL_WIDTH = 34;
const MOST_CELL_WIDTH = 110;
/** Light to dark in one hue, which needs no colour vision. Past `DARK`, a cell's text is white. */
const shade = scaleLog<string>([1, 1.5, 2.5, 5], ["#fff7ec", "#fdbb84", "#d7301f", "#7f0000"]).clamp(true);
const DARK = 2.2;
const UNRANKED: Partial<Record<Point["standing"], string>> = {
  failed: "fail",
  incorrect: "wrong",
  skipped: "–",
  "not-run": "–",
};
const OUTLINES: Partial<Record<Point["standing"], Record<string, string>>> = {
  best: { "stroke-width": "2" },
  tied: { "stroke-dasharray": "3 2" },
};
const CENTRED = { "text-anchor": "middle" };

function cell(point: Point, x: number, y: number, width: number): string[] {
  const { ratio, standing } = point;
  const outline = OUTLINES[standing];
  const box = { x: x + 1.5, y: y + 1.5, width: width - 3, height: ROW_HEIGHT - 3, rx: 2 };
  const text = ratio === null ? (UNRANKED[standing] ?? "?") : fixed(ratio, ratio < 2 ? 2 : ratio < 10 ? 1 : 0);
  return [
    element("rect", { ...box, fill: ratio ? shade(ratio) : "#eaeef2", ...(outline && { stroke: INK, ...outline }) }),
    label(x + width / 2, y + 16.5, text, {
      ...CENTRED,
      "font-size": text.length * CHARACTER_WIDTH + 4 > width ? 11 : 13,
      ...((ratio ?? 0) > DARK && { fill: "#fff" }),
      ...(standing === "best" && { "font-weight": "bold" }),
    }),
  ];
}

/** Each setting's time over the best one's. An end-to-end figure has its bars instead. */
export function heatMap(sweep: Sweep): string | null {
  if (!sweep.best || sweep.source === "figure") return null;
  const { across, down, columns, rows, hidden } = gridOf(sweep, MOST_ROWS);
  const room = WIDTH - 2 * MARGIN;
  const mostCharacters = Math.floor((room - columns.length * LEAST_CELL_WIDTH) / CHARACTER_WIDTH);
  const rowNames = rows.map(({ values }) => fitted(values.map(({ value }) => value).join(", "), mostCharacters - 1));
  const left = MARGIN + 8 + CHARACTER_WIDTH * Math.max(...rowNames.map(({ length }) => length));
  const width = Math.min(MOST_CELL_WIDTH, (WIDTH - MARGIN - left) / columns.length);
  const notes = [`Down: ${down.join(", ")}`, ...(across ? [`Across: ${across}`] : [])];
  const top = 40 + LINE_HEIGHT * (notes.length + (across ? 1.4 : 0));
  const bottom = top + rows.length * ROW_HEIGHT;
  const key = ["Solid outline: the best. Dashed: cannot be told from it."];
  if (hidden > 0) key.push(`Rows and columns of the fastest; ${hidden} settings left out.`);
  const lines = (texts: string[], y: number): string[] =>
    texts.map((text, at) => label(MARGIN, y + at * LINE_HEIGHT, fitted(text, 58), { fill: MUTED }));
  return chart("Time of each setting, as a multiple of the best", bottom + 14 + key.length * LINE_HEIGHT, [
    ...lines(notes, 47),
    ...columns
      .filter(Boolean)
      .map((value, at) =>
        label(left + (at + 0.5) * width, top - 5, fitted(value, Math.floor(width / CHARACTER_WIDTH)), CENTRED),
      ),
    ...rows.flatMap(({ cells }, row) => {
      const y = top + row * ROW_HEIGHT;
      return [
        label(left - 6, y + 16.5, rowNames[row] ?? "", { "text-anchor": "end" }),
        ...cells.flatMap(({ point }, at) => (point ? cell(point, left + at * width, y, width) : [])),
      ];
    }),
    ...lines(key, bottom + 19),
  ]);
}
