import type { Figure } from "../model/figure.js";
import type { Series } from "../model/series.js";
import { idlePercent, mainDevice, usualTimeline } from "./timeline.js";

/** What notes can cite under `step.`, from the trace with the median step. */
export function stepFigures(series: Series): Record<string, Figure> {
  const timeline = usualTimeline(series);
  if (!timeline) return {};
  const { steps, untracedNs, causes } = timeline;
  const { step } = mainDevice(timeline);
  const [first] = causes;
  const figures: Record<string, [Figure["value"] | undefined, Figure["kind"]]> = {
    time: [steps.meanNs, "time"],
    untraced: [untracedNs, "time"],
    count: [steps.count, "count"],
    kernels: [step.kernelsNs, "time"],
    communication: [step.communicationNs, "time"],
    copies: [step.copiesNs, "time"],
    idle: [step.idleNs, "time"],
    idleShare: [idlePercent(timeline), "percent"],
    cause: [first?.id, "text"],
    gain: [first && 100 * first.gain, "estimate"],
  };
  return Object.fromEntries(
    Object.entries(figures).map(([name, [value = null, kind]]) => [name, { value, kind, unit: "" }]),
  );
}
