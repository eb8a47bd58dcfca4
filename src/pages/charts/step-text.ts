import type { Lane, Timeline } from "../../model/timeline.js";
import { sum } from "../../support/collections.js";
import { time } from "../markdown/format.js";

export const LANE_TITLES: Record<Lane["name"], string> = {
  launches: "Host launches",
  "host-work": "Host work",
  waits: "Host waits",
  kernels: "GPU kernels",
  communication: "GPU collectives",
  copies: "GPU copies",
};

const CELLS = 60;
const TITLE_WIDTH = 16;
const SHADES = "·░▒▓█";

/** For each of so many equal stretches of a step, the share of it that the lane's bars fill. */
export function fillsOf({ bars }: Lane, ns: number, cells: number): number[] {
  const width = ns / cells;
  return Array.from({ length: cells }, (_, at) =>
    sum(bars.map(([start, end]) => Math.max(Math.min(end, (at + 1) * width) - Math.max(start, at * width), 0) / width)),
  );
}

/** The picture of a step, for a page that has no images. */
export function textPicture({ ns, lanes }: Timeline["typical"]): string {
  const shade = (fill: number): string =>
    SHADES[fill > 0 ? Math.max(Math.round(fill * (SHADES.length - 1)), 1) : 0] ?? "";
  const rows = lanes.map(
    (lane) => LANE_TITLES[lane.name].padEnd(TITLE_WIDTH) + fillsOf(lane, ns, CELLS).map(shade).join(""),
  );
  return [...rows, `${" ".repeat(TITLE_WIDTH)}0${time(ns).padStart(CELLS - 1)}`].join("\n");
}
