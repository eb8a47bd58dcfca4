import { distinct, groupBy } from "../../support/collections.js";
import { cutsRuns } from "./ncu-filters.js";
import type { CaptureOrder } from "./order.js";
import { programAt } from "./placeholders.js";
import { planRuns } from "./steps.js";

function inputOf(command: string[]): string {
  return JSON.stringify(command.toSpliced(programAt(command), 1));
}

/** Whether the variants differ only in their program, and each is profiled from start to end. */
export function doesSameWork(order: CaptureOrder): boolean {
  const profiled = planRuns({ ...order, runs: 1 }).filter(({ kind }) => kind === "counters");
  return (
    order.variants.length > 1 &&
    !cutsRuns(order) &&
    [...groupBy(profiled, ({ workload }) => workload).values()].every(
      (steps) => distinct(steps.map(({ command }) => inputOf(command))).length === 1,
    )
  );
}
