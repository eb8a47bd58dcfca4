import { type CaptureJob, capture } from "../capture/capture.js";
import { fileFor } from "../capture/folder/file-names.js";
import type { Journal } from "../capture/journal.js";
import { withBuilds } from "../capture/plan/builds.js";
import { commandFor } from "../capture/plan/profiler-command.js";
import { shellLine } from "../capture/reproducer.js";
import type { DataFolder } from "../project/data-folders.js";
import type { ExitCode } from "./command.js";
import { progressPrinter } from "./progress.js";
import { planText } from "./progress-plan.js";
import type { Terminal } from "./terminal.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

export function printSteps(terminal: Terminal, { steps, order }: CaptureJob): ExitCode {
  if (!order.allCounters && steps.some(({ kind }) => kind === "counters"))
    terminal.note("Once the times are known, the passes for counters get filters, and those not needed are left out.");
  for (const step of withBuilds(order, steps)) {
    const outputs = { log: fileFor(step.kind, step, step.run), report: "report.ncu-rep" };
    terminal.say(shellLine(commandFor(step, order, outputs)));
  }
  return 0;
}

function lacksLines({ sources }: Journal): boolean {
  return sources.some(
    ({ page }) => !page.functions.some(({ instructions }) => instructions.some(({ lines }) => lines[0])),
  );
}

/** Runs the job until it ends or is interrupted, and says what went wrong. */
export async function runCapture(
  terminal: Terminal,
  job: CaptureJob,
): Promise<{ code: ExitCode; journal: Journal; folder: DataFolder | null }> {
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  for (const signal of STOP_SIGNALS) process.once(signal, interrupt);
  const { journal, folder, finished, planned, error } = await capture(job, {
    signal: interruption.signal,
    onPlan: (...plan) => terminal.note(planText(...plan)),
    onProgress: progressPrinter(terminal),
    onWarning: (warning) => terminal.problem("warning", warning),
  }).finally(() => {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  });

  if (lacksLines(journal))
    terminal.note("The build has no line table. Compile with -lineinfo, and each cause will name the line to edit.");
  else if (journal.sources.some(({ page }) => page.sources.length === 0))
    terminal.note("The kernels' source is not in this project, so their lines are stored without their text.");
  if (error) terminal.problem("error", error);
  if (finished < planned)
    terminal.note(
      folder && journal.profiled.length > 0
        ? `Stopped after ${finished} of ${planned} steps. The finished runs are kept. To finish, give the variants, workloads and program again with --into ${folder.number}.`
        : "No profile was stored.",
    );
  return { code: interruption.signal.aborted ? 130 : error ? 2 : 0, journal, folder };
}
