import { scaleLinear } from "d3-scale";
import { byDate, type Course, isStep, type Point } from "../../history/course.js";
import { figureOf } from "../../model/figure.js";
import { distinctBy } from "../../support/collections.js";
import { figureText } from "../markdown/format.js";
import {
  CHARACTER_WIDTH,
  chart,
  element,
  fitted,
  INK,
  label,
  line,
  MUTED,
  round,
  VERDICT_COLOURS,
  WIDTH,
} from "./svg.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [76, WIDTH - 26, 64, 184];
/** Above this many points, only steps get a mark of their own. */
const MOST_MARKS = 40;
/** Of the candidates that were not adopted, the latest. More would hide the line. */
const MOST_CROSSES = 5;
const MOST_NUMBERS = 7;

function cross(x: number, y: number): string {
  return element("path", { d: `M${round(x - 4)} ${round(y - 4)}l8 8m0 -8l-8 8`, stroke: MUTED, "stroke-width": 2 });
}

function dot(x: number, y: number, step: Point["step"]): string {
  const isMarked = step && isStep({ step });
  return element("circle", { cx: x, cy: y, r: isMarked ? 5 : 3, fill: (isMarked && VERDICT_COLOURS[step]) || INK });
}

function keyOf({ points, apart: notAdopted }: Course): string[] {
  const steps = distinctBy(points.filter(isStep), ({ step }) => step);
  let x = 16;
  return [...steps, ...(notAdopted.length > 0 ? [{ step: null, word: "not adopted" }] : [])].flatMap(
    ({ step, word }) => {
      const [left, name] = [x, word ?? ""];
      x += 28 + name.length * CHARACTER_WIDTH;
      return [step ? dot(left + 5, 43, step) : cross(left + 5, 43), label(left + 14, 48, name)];
    },
  );
}

/** Its values from zero, with the digests evenly spaced, since many may share a day. */
export function courseChart(course: Course): string | null {
  const { kernel, points, kind, unit } = course;
  const notAdopted = course.apart.slice(-MOST_CROSSES);
  if (points.length < 2) return null;
  const all: Point[] = [...points, ...notAdopted].sort(byDate);
  const along = scaleLinear([0, all.length - 1], [LEFT + 14, RIGHT]);
  const x = (point: Point): number => along(all.indexOf(point));
  const y = scaleLinear([0, Math.max(...all.map(({ value }) => value))], [BOTTOM, TOP]).nice(4);
  const path = points.map((point) => `${round(x(point))},${round(y(point.value))}`).join(" ");
  const marked = points.filter((point) => all.length <= MOST_MARKS || isStep(point));
  const numbered = all.filter((_, at) => (all.length - 1 - at) % Math.ceil(all.length / MOST_NUMBERS) === 0);
  return chart(
    `${fitted(kernel, 30)}${kind === "kernel" ? ": time per launch" : unit && unit !== "ns" ? ` (${unit})` : ""}`,
    BOTTOM + 48,
    [
      ...keyOf(course),
      ...y
        .ticks(4)
        .flatMap((tick) => [
          line(LEFT, y(tick), WIDTH - 16, y(tick)),
          label(
            LEFT - 6,
            y(tick) + 4,
            tick === 0 ? "0" : figureText(figureOf(tick, ["ns", "%"].includes(unit ?? "") ? unit : null)),
            { "text-anchor": "end", fill: MUTED },
          ),
        ]),
      element("polyline", { points: path, fill: "none", stroke: INK, "stroke-width": 1.5 }),
      ...notAdopted.map((point) => cross(x(point), y(point.value))),
      ...marked.map((point) => dot(x(point), y(point.value), point.step)),
      ...numbered.map((point) => label(x(point), BOTTOM + 18, point.digest, { "text-anchor": "middle" })),
      label(LEFT, BOTTOM + 36, all[0]?.date ?? "", { fill: MUTED }),
      label(WIDTH - 16, BOTTOM + 36, all.at(-1)?.date ?? "", { "text-anchor": "end", fill: MUTED }),
    ],
  );
}
