import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { distinct, groupBy } from "../support/collections.js";
import { type CaptureRequest, planSteps } from "./steps.js";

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

/** Everything but the program, which may stand behind `env NAME=value`. */
function inputOf(command: string[]): string {
  const program = command[0] === "env" ? command.findIndex((word, at) => at > 0 && !word.includes("=")) : 0;
  return JSON.stringify(command.toSpliced(program, 1));
}

/** Whether the variants differ only in their program, and each is profiled from start to end. */
export function doesSameWork(request: CaptureRequest): boolean {
  const profiled = planSteps(request).filter(({ kind }) => kind === "thorough");
  return (
    request.variants.length > 1 &&
    ![...request.ncuOptions, ...configuredOptions()].some(mayCut) &&
    [...groupBy(profiled, ({ workload }) => workload).values()].every(
      (steps) => distinct(steps.map(({ command }) => inputOf(command))).length === 1,
    )
  );
}
