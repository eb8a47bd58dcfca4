import type { Unprofiled } from "../journal.js";
import type { CaptureOrder } from "../plan/order.js";

export const RESULTS_FILE = "end-to-end.csv";
export const WALL_TIME = "wall time";

export function resultsHeader({ figures }: CaptureOrder): string {
  return ["variant", "workload", "run", WALL_TIME, ...figures.map(({ name }) => name)].join();
}

/** The results file: the lines that came before this capture, then a row for each of its runs. */
export function resultsCsv(earlier: string[], runs: Unprofiled[]): string {
  const rows = runs.map(({ step, seconds, figures }) =>
    [step.variant, step.workload, step.run, seconds.toFixed(4), ...figures].join(),
  );
  return `${[...earlier, ...rows].join("\n")}\n`;
}
