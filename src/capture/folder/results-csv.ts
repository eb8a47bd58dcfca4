import type { Unprofiled } from "../journal.js";
import type { CaptureOrder } from "../plan/order.js";
import type { PrintedFigure } from "../printed-figures.js";

export const RESULTS_FILE = "end-to-end.csv";
export const WALL_TIME = "wall time";

export function resultColumns(figures: PrintedFigure[]): string[] {
  return [WALL_TIME, ...figures.map(({ name }) => name)];
}

export function resultsHeader({ figures }: CaptureOrder): string {
  const cell = (name: string): string => (/[",\n]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name);
  return ["variant", "workload", "run", ...resultColumns(figures).map(cell)].join();
}

function cellsOf({ seconds, figures }: Unprofiled): string[] {
  return [seconds.toFixed(4), ...figures];
}

/** A run's figure of this name, as the results file has it. */
export function printedBy(run: Unprofiled, figures: PrintedFigure[], name: string): string {
  return cellsOf(run)[resultColumns(figures).indexOf(name)] ?? "";
}

/** The results file: the lines that came before, then a row for each of these runs. */
export function resultsCsv(earlier: string[], runs: Unprofiled[]): string {
  const rows = runs.map((run) => [run.step.variant, run.step.workload, run.step.run, ...cellsOf(run)].join());
  return `${[...earlier, ...rows].join("\n")}\n`;
}
