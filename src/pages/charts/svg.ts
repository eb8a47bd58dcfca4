import type { ScaleContinuousNumeric } from "d3-scale";
import type { KernelClass } from "../../diagnose/classify.js";
import { escapeXml } from "../markdown/escape.js";

export type Scale = ScaleContinuousNumeric<number, number>;
type Attributes = Record<string, string | number>;

/** Narrow enough that 13 px text is still 11 px on a phone. */
export const WIDTH = 400;
/** On a wide screen a chart is drawn this much larger. */
const ZOOM = 1.15;
export const INK = "#1f2328";
export const MUTED = "#59636e";
export const RULE = "#d1d9e0";
export const CHARACTER_WIDTH = 6.8;

/** The Okabe-Ito colours, which colour-blind readers can tell apart. */
export const CLASS_COLOURS: Record<KernelClass, string> = {
  "launch-starved": "#cc79a7",
  "latency-bound": "#e69f00",
  "memory-bound": "#0072b2",
  "compute-bound": "#009e73",
  balanced: "#56b4e9",
  unknown: "#8c959f",
};

export const VERDICT_COLOURS: Record<string, string> = {
  faster: "#007a59",
  slower: "#c44e00",
  same: INK,
  inconclusive: "#6e7781",
};

/** Coordinates are rounded, so that a tiny change of input changes no line. */
export function round(value: number): number {
  return Math.round(value * 10) / 10;
}

export function element(name: string, attributes: Attributes, content?: string): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === "number" ? round(value) : escapeXml(value)}"`,
  );
  return `<${name}${pairs.join("")}${content === undefined ? "/>" : `>${escapeXml(content)}</${name}>`}`;
}

/** Generated names differ at their ends, so the middle gives way. */
export function fitted(name: string, most = 34): string {
  const end = Math.floor(most * 0.4);
  return name.length > most ? `${name.slice(0, most - end - 1)}…${name.slice(-end)}` : name;
}

export function label(x: number, y: number, text: string, attributes: Attributes = {}): string {
  return element("text", { x, y, ...attributes }, text);
}

export function line(
  x1: number,
  y1: number,
  x2: number,
  y2: number,
  stroke = RULE,
  attributes: Attributes = {},
): string {
  return element("line", { x1, y1, x2, y2, stroke, ...attributes });
}

/** An image cannot follow a site's theme switch, so each chart brings its own light card. */
export function chart(title: string, height: number, parts: string[], width = WIDTH): string {
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${Math.round(width * ZOOM)}" height="${Math.round(height * ZOOM)}" viewBox="0 0 ${width} ${height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="${INK}">`,
    element("title", {}, title),
    element("rect", { x: 0.5, y: 0.5, width: width - 1, height: height - 1, rx: 6, fill: "#fff", stroke: RULE }),
    label(16, 26, title, { "font-weight": "bold", "font-size": 14 }),
    ...parts,
    "</svg>\n",
  ].join("\n");
}
