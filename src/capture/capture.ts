import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileBytes } from "../input/text/bytes.js";
import type { Run } from "../model/run.js";
import { readRun } from "../profile/read-run.js";
import type { Project } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { InputError } from "../support/errors.js";
import type { CaptureOrder } from "./describe.js";
import { type Execution, execute } from "./execute.js";
import { ncuVersion, revision, softwareVersions } from "./machine.js";
import { BROKEN_LINE, figurePicker } from "./printed-figures.js";
import { reproducer } from "./reproducer.js";
import { commandFor, planSteps, type Step } from "./steps.js";
import { Store } from "./store.js";

export interface CaptureOutcome {
  /** Null when no profile finished, so nothing was kept. */
  folder: DataFolder | null;
  finished: number;
  steps: number;
  error: InputError | null;
}

function crashed(step: Step, { failure, output }: Execution, said = ""): InputError {
  const tail = [said, ...output.trim().split("\n").slice(-8)].filter(Boolean).map((line) => `\n    ${line}`);
  return new InputError(`the run ${failure}: ${reproducer(step.command)}${tail.join("")}`);
}

/** ncu's log says more than its exit status, so it is read first. */
async function readLog(step: Step, execution: Execution, log: string): Promise<Run> {
  if (!statSync(log, { throwIfNoEntry: false })?.size)
    throw crashed(step, { ...execution, failure: execution.failure ?? "left no log" });
  const run = await readRun({ name: "ncu", bytes: fileBytes(log) }).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    throw execution.failure && !/ERR_NVGPUCTRPERM/.test(error.reason)
      ? crashed(step, execution, error.reason)
      : new InputError(error.reason);
  });
  const said = run.notices.flatMap((notice) =>
    notice.id === "profiler" && notice.level === "error" ? [notice.text] : [],
  );
  if (execution.failure) throw crashed(step, execution, said.join(" "));
  return run;
}

/** Runs every step, and keeps those that finished when one fails or `signal` stops it. */
export async function capture(
  project: Project,
  order: CaptureOrder,
  signal: AbortSignal,
  onStep: (step: Step, at: number, of: number) => void,
): Promise<CaptureOutcome> {
  const steps = planSteps(order);
  const store = new Store(project, order, {
    ncu: ncuVersion(),
    ...softwareVersions(),
    ...revision(project.files.root),
  });
  const scratch = mkdtempSync(join(tmpdir(), "ncu-digest-"));
  const pickFigures = figurePicker(order.figures);

  async function perform(step: Step): Promise<void> {
    const log = join(scratch, `${store.finished.length}.csv`);
    const execution = await execute(commandFor(step, order, log), signal, BROKEN_LINE);
    if (signal.aborted) return;
    if (step.kind === "timing" || step.kind === "thorough") {
      await store.addProfile(step, await readLog(step, execution, log), log);
      rmSync(log);
      return;
    }
    if (execution.failure) throw crashed(step, execution);
    store.addUnprofiled(step, execution.seconds, pickFigures(execution.output));
  }

  let error: InputError | null = null;
  try {
    for (const [at, step] of steps.entries()) {
      if (signal.aborted) break;
      onStep(step, at + 1, steps.length);
      await perform(step);
    }
  } catch (thrown) {
    if (!(thrown instanceof InputError)) throw thrown;
    error = thrown;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return { folder: store.folder, finished: store.finished.length, steps: steps.length, error };
}
