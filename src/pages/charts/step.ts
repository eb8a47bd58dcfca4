import type { Lane, Timeline } from "../../model/timeline.js";
import type { AnalysisView } from "../digest.js";
import { time } from "../markdown/format.js";
import { fillsOf, LANE_TITLES } from "./step-text.js";
import { chart, element, fitted, label, MUTED, WIDTH } from "./svg.js";

const COLOURS: Record<Lane["name"], string> = {
  launches: "#59636e",
  "host-work": "#d55e00",
  waits: "#e69f00",
  kernels: "#009e73",
  communication: "#cc79a7",
  copies: "#0072b2",
};
const [LEFT, ROW, BAR] = [118, 20, 14];
const TRACK = WIDTH - LEFT - 16;
const MOST_STEPS = 4;

/** Work that is too short to draw to scale would look like a full lane, so each pixel is as dark as it is full. */
function bars(lane: Lane, ns: number, pixels: number, y: number): string[] {
  const fills = fillsOf(lane, ns, pixels).map((fill) => (fill > 0 ? Math.max(Math.round(fill * 5) / 5, 0.2) : 0));
  return fills.flatMap((fill, at) => {
    if (fill === 0 || fill === fills[at - 1]) return [];
    const end = fills.findIndex((other, later) => later > at && other !== fill);
    const width = (end < 0 ? pixels : end) - at;
    return element("rect", { x: LEFT + at, y, width, height: BAR, fill: COLOURS[lane.name], "fill-opacity": fill });
  });
}

/** One typical step, or that of each variant on one scale. */
export function stepChart({ timeline, stepChanges }: Pick<AnalysisView, "timeline" | "stepChanges">): string | null {
  if (!timeline) return null;
  const rows = stepChanges?.rows.filter(({ workload }) => workload === timeline.workload) ?? [];
  const steps: { variant: string; typical: Timeline["typical"] }[] =
    rows.length > 0 ? rows.slice(0, MOST_STEPS) : [timeline];
  const longest = Math.max(...steps.map(({ typical }) => typical.ns), 1);
  let y = 32;
  const parts = steps.flatMap(({ variant, typical: { ns, lanes } }) => {
    const pixels = Math.max(Math.round((TRACK * ns) / longest), 1);
    y += ROW + 4;
    const heading = [
      label(16, y - 6, fitted(variant, 36), { "font-weight": "bold" }),
      label(WIDTH - 16, y - 6, time(ns), { "text-anchor": "end", fill: MUTED }),
    ];
    const drawn = lanes.flatMap((lane) => {
      y += ROW;
      return [
        label(16, y - 8, LANE_TITLES[lane.name], { fill: MUTED }),
        element("rect", { x: LEFT, y: y - ROW, width: pixels, height: BAR, fill: "#f0f2f4" }),
        ...bars(lane, ns, pixels, y - ROW),
      ];
    });
    return [...heading, ...drawn];
  });
  return chart(timeline.hasSteps ? "One typical step" : "The whole trace", y + 10, parts);
}
