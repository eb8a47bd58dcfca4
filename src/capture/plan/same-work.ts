import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { distinct, groupBy } from "../../support/collections.js";
import type { CaptureOrder } from "./order.js";
import { programAt } from "./placeholders.js";
import { planRuns } from "./steps.js";

/** These choose launches by count, let a run end early, or name a file that may. */
const CUTTING_OPTIONS = [
  "launch-count",
  "launch-skip-before-match",
  "kernel-id",
  "kill",
  "range-filter",
  "check-exit-code",
  "config-file-path",
];

/** ncu takes any unambiguous start of a long option, short options run together, and `@file` for more options. */
function mayCut(option: string): boolean {
  const [, start] = /^--?([\w-]{2,})/.exec(option) ?? [];
  return (
    /^(?:@|-f*[cs])/.test(option) || (start !== undefined && CUTTING_OPTIONS.some((name) => name.startsWith(start)))
  );
}

/** ncu reads these files without being asked. */
function configuredOptions(): string[] {
  return [".", join(homedir(), ".config/NVIDIA Corporation")]
    .map((folder) => join(folder, "config.ncu-cfg"))
    .filter(existsSync)
    .flatMap((file) => readFileSync(file, "utf8").split(/\s+/));
}

function inputOf(command: string[]): string {
  return JSON.stringify(command.toSpliced(programAt(command), 1));
}

/** Whether the variants differ only in their program, and each is profiled from start to end. */
export function doesSameWork(order: CaptureOrder): boolean {
  const profiled = planRuns({ ...order, runs: 1 }).filter(({ kind }) => kind === "thorough");
  return (
    order.variants.length > 1 &&
    ![...order.ncuOptions, ...configuredOptions()].some(mayCut) &&
    [...groupBy(profiled, ({ workload }) => workload).values()].every(
      (steps) => distinct(steps.map(({ command }) => inputOf(command))).length === 1,
    )
  );
}
