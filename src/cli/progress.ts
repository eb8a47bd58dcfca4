// How a capture's progress reads.
import { stepName } from "../capture/plan/steps.js";
import type { Progress } from "../capture/progress.js";
import type { Terminal } from "./terminal.js";

/** A log gets a line this often, and no more often than the second however short the steps are. */
const [USUAL_LOG_MS, LEAST_LOG_MS] = [15_000, 1000];

export function duration(seconds: number): string {
  return seconds < 100 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

function progressLine({ step, at, of, seconds, launches, secondsLeft }: Progress): string {
  const planned = step.choice ? ` of ${step.choice.launches}` : "";
  const parts = [
    `[${at}/${of}] ${stepName(step)}`,
    launches && `${launches}${planned} launches`,
    seconds >= 1 && `${duration(seconds)} so far`,
    secondsLeft !== null && secondsLeft >= 1 && `about ${duration(secondsLeft)} left`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** A terminal gets one line that is rewritten, and a log a new one for each step and now and then within it. */
export function progressPrinter(terminal: Terminal): (progress: Progress) => void {
  let [lastAt, lastMs] = [0, Number.NEGATIVE_INFINITY];
  return (progress) => {
    if (terminal.streams.interactive) return terminal.status(progressLine(progress));
    if (performance.now() - lastMs < (progress.at === lastAt ? USUAL_LOG_MS : LEAST_LOG_MS)) return;
    [lastAt, lastMs] = [progress.at, performance.now()];
    terminal.note(progressLine(progress));
  };
}
