import { statSync } from "node:fs";
import { fileBytes } from "../input/text/bytes.js";
import type { Run } from "../model/run.js";
import { readRun } from "../profile/read-run.js";
import { InputError } from "../support/errors.js";
import { type Execution, execute } from "./execute.js";
import type { Step } from "./plan/steps.js";
import { BROKEN_LINE } from "./printed-figures.js";
import { reproducer } from "./reproducer.js";

/** The program or its build failed, which another setting's need not. */
export class StepFailure extends InputError {
  constructor(
    reason: string,
    /** The one line that says most. */
    readonly gist = reason,
  ) {
    super(reason);
  }
}

function crashed(step: Step, { failure, output }: Execution, said = ""): StepFailure {
  const printed = output.trim().split("\n");
  const tail = [said, ...printed.slice(-8)].filter(Boolean).map((line) => `\n    ${line}`);
  return new StepFailure(
    `the ${step.kind === "build" ? "build" : "run"} ${failure}: ${reproducer(step.command)}${tail.join("")}`,
    printed.find((line) => /error/i.test(line)) || said || printed.at(-1) || `it ${failure}`,
  );
}

/** Runs a build, or the program without the profiler. */
export async function runPlain(step: Step, signal: AbortSignal): Promise<Execution> {
  const execution = await execute(step.command, signal, BROKEN_LINE);
  if (execution.failure) throw crashed(step, execution);
  return execution;
}

/** Runs ncu. Its log says more than its exit status, so that is read first. */
export async function runProfiled(step: Step, command: string[], log: string, signal: AbortSignal): Promise<Run> {
  const execution = await execute(command, signal, BROKEN_LINE);
  if (signal.aborted || !statSync(log, { throwIfNoEntry: false })?.size)
    throw crashed(step, { ...execution, failure: execution.failure ?? "left no log" });
  const run = await readRun({ name: "ncu", bytes: fileBytes(log) }).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    if (/ERR_NVGPUCTRPERM/.test(error.reason)) throw new InputError(error.reason);
    throw execution.failure ? crashed(step, execution, error.reason) : new StepFailure(error.reason);
  });
  const said = run.notices.flatMap((notice) =>
    notice.id === "profiler" && notice.level === "error" ? [notice.text] : [],
  );
  if (execution.failure) throw crashed(step, execution, said.join(" "));
  return run;
}
