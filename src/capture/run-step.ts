import { statSync } from "node:fs";
import { fileBytes } from "../input/text/bytes.js";
import type { Run } from "../model/run.js";
import { readRun } from "../profile/read-run.js";
import { InputError } from "../support/errors.js";
import { type Execution, execute, type Supervision } from "./execute.js";
import { hasDriver } from "./machine.js";
import type { Step } from "./plan/steps.js";
import { reproducer } from "./reproducer.js";

/** The program or its build failed, which another setting's need not. */
export class StepFailure extends InputError {
  constructor(
    readonly kind: "build" | "run" | "no-launches" | "stalled",
    reason: string,
    /** The one line that says most. */
    readonly gist = reason,
  ) {
    super(reason);
  }
}

/** As ncu, the CUDA runtime, the loader and PyTorch put it. */
const LACKS_DRIVER =
  /^.*(?:connect to the CUDA driver|libcuda\.so[.\d]*: cannot open|Found no NVIDIA driver|driver version is insufficient|driver is a stub).*$/im;
const NO_DRIVER =
  "there is no usable NVIDIA driver here. Capture on a machine with a GPU, where nvidia-smi works; a container needs --gpus all.";

/** Without a driver, a program fails or launches nothing, and seldom says why. */
export function withDriverHint(error: InputError): InputError {
  if (!(error instanceof StepFailure) || !["run", "no-launches"].includes(error.kind) || hasDriver()) return error;
  return new InputError(`${error.reason}\nThe likely reason is that ${NO_DRIVER}`);
}

function crashed(step: Step, { failure, output }: Execution, said = ""): StepFailure {
  const printed = output.trim().split("\n");
  const tail = [said, ...printed.slice(-8)].filter(Boolean).map((line) => `\n    ${line}`);
  const kind = step.kind === "build" ? "build" : "run";
  return new StepFailure(
    kind,
    `the ${kind} ${failure}: ${reproducer(step.command)}${tail.join("")}`,
    printed.find((line) => /error/i.test(line)) || said || printed.at(-1) || `it ${failure}`,
  );
}

/** Runs a build, or the program without the profiler. */
export async function runPlain(step: Step, supervision: Supervision): Promise<Execution> {
  const execution = await execute(step.command, supervision);
  if (execution.failure) throw crashed(step, execution);
  return execution;
}

/** Runs ncu. Its log says more than its exit status, so that is read first. */
export async function runProfiled(step: Step, command: string[], log: string, supervision: Supervision): Promise<Run> {
  const execution = await execute(command, supervision);
  if (execution.wasStopped) throw new StepFailure("stalled", execution.failure ?? "", "ncu stopped making progress");
  if (supervision.signal.aborted || !statSync(log, { throwIfNoEntry: false })?.size)
    throw crashed(step, { ...execution, failure: execution.failure ?? "left no log" });
  const run = await readRun({ name: "ncu", bytes: fileBytes(log) }).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    if (/ERR_NVGPUCTRPERM/.test(error.reason)) throw new InputError(error.reason);
    const lacksDriver = LACKS_DRIVER.exec(`${error.reason}\n${execution.output}`);
    if (lacksDriver) throw new InputError(`${NO_DRIVER}\n    ${lacksDriver[0].trim()}`);
    throw execution.failure ? crashed(step, execution, error.reason) : new StepFailure("no-launches", error.reason);
  });
  const said = run.notices.flatMap((notice) =>
    notice.id === "profiler" && notice.level === "error" ? [notice.text] : [],
  );
  if (execution.failure) throw crashed(step, execution, said.join(" "));
  return run;
}
