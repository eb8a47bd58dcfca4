// What the user's own ncu options already choose.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { CaptureOrder } from "./order.js";

/** These choose launches by count, let a run end early, or name a file that may. */
const CUTTING = [
  "launch-count",
  "launch-skip-before-match",
  "kernel-id",
  "kill",
  "range-filter",
  "check-exit-code",
  "config-file-path",
];

/** ncu reads these files without being asked. */
function configuredOptions(): string[] {
  return [".", join(homedir(), ".config/NVIDIA Corporation")]
    .map((folder) => join(folder, "config.ncu-cfg"))
    .filter(existsSync)
    .flatMap((file) => readFileSync(file, "utf8").split(/\s+/));
}

/** ncu takes any unambiguous start of a long option, and short options run together. */
function gives({ ncuOptions }: CaptureOrder, long: string[], short: RegExp): boolean {
  return [...ncuOptions, ...configuredOptions()].some((option) => {
    const [, start] = /^--?([\w-]{2,})/.exec(option) ?? [];
    return short.test(option) || (start !== undefined && long.some((name) => name.startsWith(start)));
  });
}

/** `@file` holds more options. */
export function cutsRuns(order: CaptureOrder): boolean {
  return gives(order, CUTTING, /^(?:@|-f*[cs])/);
}

/** A filter of ours on top would change what the user's counts mean, and ranges and renamed kernels cannot be named. */
export function choosesLaunches(order: CaptureOrder): boolean {
  return (
    cutsRuns(order) ||
    gives(order, ["filter-mode", "graph-profiling", "print-nvtx-rename"], /^@/) ||
    order.settings.replayMode.includes("range")
  );
}

export function choosesNames(order: CaptureOrder): boolean {
  return gives(order, ["kernel-name"], /^-f*k/);
}

/** The table's names are all that a filter can be made from. With `demangled`, ncu counts each instantiation by itself. */
export function printedNameBase({ ncuOptions }: CaptureOrder): string {
  return /--print-kernel-b\w*[ =](\w+)/.exec(ncuOptions.join(" "))?.[1] ?? "demangled";
}
