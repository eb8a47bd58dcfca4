import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileBytes } from "../input/text/bytes.js";
import type { Run } from "../model/run.js";
import { writeWhole } from "../project/whole-file.js";
import { exportSource } from "../study/saved-report.js";
import { InputError } from "../support/errors.js";
import type { CaptureJob, Listener } from "./capture.js";
import type { Supervision } from "./execute.js";
import { Cleaner } from "./folder/cleaner.js";
import { writeCompact } from "./folder/compact.js";
import { ownSource, writeSource } from "./folder/own-source.js";
import type { Journal, Store } from "./journal.js";
import { commandFor } from "./plan/profiler-command.js";
import { isProfiled, type Step, stepName } from "./plan/steps.js";
import { figurePicker } from "./printed-figures.js";
import { checksumKey, programChecksum } from "./program-checksum.js";
import { runPlain, runProfiled } from "./run-step.js";
import { inScratch } from "./scratch.js";
import { watchProfiler } from "./stall.js";
import { recordTimeline } from "./timeline.js";

/** What a step is told of the capture around it. */
export interface StepContext {
  /** What a timing run took, if there has been one. */
  timedSeconds: number | undefined;
  onTick(seconds: number, launches?: number | null): undefined;
}

/** Gives a function that runs one step, and puts what it finds into the journal and the store. */
export function recorder(
  { project, order, check, checkProgram }: CaptureJob,
  journal: Journal,
  store: Store | null,
  { signal, onWarning }: Listener,
): (step: Step, context: StepContext) => Promise<void> {
  const pickFigures = figurePicker(order.figures, journal.units);
  const cleaner = new Cleaner();

  async function keepSource(step: Step, run: Run, report: string): Promise<void> {
    const exported = await exportSource(report, run).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      onWarning(
        new InputError(
          `${stepName(step)}: the counters are kept, but ncu gave no source page, so causes will have no lines`,
        ),
      );
    });
    const page = exported && ownSource(project, exported, [run], cleaner);
    if (!page) return;
    journal.sources.push({ step, page });
    await store?.addFile("source", step, journal, (path) => writeSource(page, path));
  }

  async function profile(step: Step, scratch: string, { timedSeconds, onTick }: StepContext): Promise<void> {
    const [log, report] = [join(scratch, "log.csv"), join(scratch, "report.ncu-rep")];
    const watch = watchProfiler(step, order, { log, report }, timedSeconds, onTick);
    const run = await runProfiled(step, commandFor(step, order, { log, report }), log, { signal, watch });
    check?.({ step, run });
    journal.profiled.push({ step, run });
    await store?.addFile(step.kind, step, journal, (path) => writeCompact(fileBytes(log), path, cleaner.linesOf(run)));
    if (step.kind === "counters") await keepSource(step, run, report);
  }

  return async (step, context) => {
    const { kind } = step;
    if (kind !== "build" && kind !== "warm-up" && !Object.hasOwn(journal.programs, checksumKey(step))) {
      checkProgram?.(step);
      journal.programs[checksumKey(step)] = programChecksum(step, order);
    }
    if (isProfiled(step)) return inScratch((scratch) => profile(step, scratch, context));
    const supervision: Supervision = { signal, watch: ({ seconds }) => context.onTick(seconds) };
    if (kind === "timeline")
      return inScratch(async (scratch) => {
        const cleaned = await recordTimeline(step, scratch, context.timedSeconds, supervision);
        journal.timelines.push(step);
        await store?.addFile("timeline", step, journal, (path) => writeWhole(path, readFileSync(cleaned)));
      });
    const { seconds, output } = await runPlain(step, supervision);
    if (kind === "build" || signal.aborted) return;
    const figures = pickFigures(output);
    if (kind === "warm-up") return;
    journal.unprofiled.push({ step, seconds, figures });
    store?.update(journal);
  };
}
