import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../support/errors.js";
import { execute, type Supervision } from "./execute.js";
import { storeNsysReport } from "./folder/store-trace.js";
import { hasNsys } from "./machine.js";
import { cutsRuns } from "./plan/ncu-filters.js";
import { type CaptureOrder, isSweep } from "./plan/order.js";
import { nsysCommand } from "./plan/profiler-command.js";
import type { Step } from "./plan/steps.js";

/** Tracing costs less than timing under ncu does, but writing the report takes a while. */
const SPARE_SECONDS = 30;

/** Stands for a timing run where `--into` had none to make. */
const UNTIMED_SECONDS = 600;

/** A sweep's page has no place for timelines, and a program that ncu was told to cut short may never end. */
export function suitsTimeline(order: CaptureOrder): boolean {
  return order.takesTimeline && !isSweep(order) && !cutsRuns(order) && hasNsys();
}

/** Runs the program under nsys, and gives the path of its cleaned trace. `timedSeconds` is what a timing run took. */
export async function recordTimeline(
  step: Step,
  scratch: string,
  timedSeconds: number | undefined,
  { signal, watch }: Supervision,
): Promise<string> {
  const [report, trace] = [join(scratch, "timeline.nsys-rep"), join(scratch, "timeline.trace.json.gz")];
  const limit = Math.round((timedSeconds ?? UNTIMED_SECONDS) + SPARE_SECONDS);
  const { failure, output } = await execute(nsysCommand(step, report), {
    signal,
    watch: (now) => (now.seconds > limit ? `took over ${limit} s` : watch?.(now)),
  });
  if (failure || !existsSync(report)) {
    const said = output.split("\n").find((line) => /error|unable|fail/i.test(line));
    throw new InputError(`nsys ${failure ?? "wrote no report"}${said ? ` (${said.trim()})` : ""}`);
  }
  await storeNsysReport(report, trace);
  return trace;
}
