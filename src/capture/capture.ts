import { hostname } from "node:os";
import { join } from "node:path";
import { fileBytes } from "../input/text/bytes.js";
import type { Run } from "../model/run.js";
import type { Project } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { exportSource } from "../study/saved-report.js";
import { InputError } from "../support/errors.js";
import { withoutPrivateParts } from "../support/privacy.js";
import { codeWithoutSecrets } from "../support/secrets.js";
import { clip } from "../support/text.js";
import { Cleaner } from "./folder/cleaner.js";
import { writeCompact } from "./folder/compact.js";
import { ownSource, writeSource } from "./folder/own-source.js";
import type { Journal, Profiled, Store } from "./journal.js";
import { runPlain, runProfiled, StepFailure } from "./perform.js";
import { sharersOfBuild } from "./plan/builds.js";
import { commandFor } from "./plan/ncu-command.js";
import { type CaptureOrder, isSweep } from "./plan/order.js";
import { type Step, stepName } from "./plan/steps.js";
import { figurePicker } from "./printed-figures.js";
import { inScratch } from "./scratch.js";

export interface CaptureJob {
  project: Project;
  order: CaptureOrder;
  steps: Step[];
  /** Gives null to write nothing. A dry run never calls it. */
  openStore(): Store | null;
  /** Throws for a run that must not be used. */
  check?(profiled: Profiled): void;
}

export interface Listener {
  signal: AbortSignal;
  onStep(step: Step, at: number, of: number): void;
  onWarning(warning: InputError): void;
}

export interface CaptureOutcome {
  journal: Journal;
  /** Null when nothing was kept. */
  folder: DataFolder | null;
  /** How many steps were dealt with. */
  finished: number;
  error: InputError | null;
}

const LONGEST_REASON = 200;

/** Runs every step, and keeps those that finished when one fails or the signal stops it. */
export async function capture(
  { project, order, steps, openStore, check }: CaptureJob,
  { signal, onStep, onWarning }: Listener,
): Promise<CaptureOutcome> {
  const store = openStore();
  const journal: Journal = { profiled: [], unprofiled: [], sources: [], failures: [] };
  const pickFigures = figurePicker(order.figures);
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

  async function profile(step: Step, kind: "timing" | "thorough", scratch: string): Promise<void> {
    const [log, report] = [join(scratch, "log.csv"), join(scratch, "report.ncu-rep")];
    const run = await runProfiled(step, commandFor(step, order, { log, report }), log, signal);
    check?.({ step, run });
    journal.profiled.push({ step, run });
    await store?.addFile(kind, step, journal, (path) => writeCompact(fileBytes(log), path, cleaner.linesOf(run)));
    if (kind === "thorough") await keepSource(step, run, report);
  }

  async function perform(step: Step): Promise<void> {
    const { kind } = step;
    if (kind === "timing" || kind === "thorough") return inScratch((scratch) => profile(step, kind, scratch));
    const { seconds, output } = await runPlain(step, signal);
    if (kind === "build" || signal.aborted) return;
    const figures = pickFigures(output);
    if (kind === "warm-up") return;
    journal.unprofiled.push({ step, seconds, figures });
    store?.update(journal);
  }

  function skipSetting(step: Step, error: unknown): void {
    if (signal.aborted || !isSweep(order) || !(error instanceof StepFailure)) throw error;
    const reason = clip(withoutPrivateParts(codeWithoutSecrets(error.gist.trim()), [hostname()]), LONGEST_REASON);
    const variants = step.kind === "build" ? sharersOfBuild(order, step.variant) : [step.variant];
    journal.failures.push(...variants.map((variant) => ({ variant, step, reason })));
    onWarning(
      new InputError(`skipping ${variants.join(", ")}${step.workload && ` on ${step.workload}`}: ${error.reason}`),
    );
    store?.update(journal);
  }

  const hasFailed = (name: string, workload: string): boolean =>
    journal.failures.some(({ variant, step }) => variant === name && ["", workload].includes(step.workload));
  // A build is still needed while any setting that shares it can run.
  const isSkipped = ({ kind, variant, workload }: Step): boolean =>
    (kind === "build" ? sharersOfBuild(order, variant) : [variant]).every((name) => hasFailed(name, workload));
  let finished = 0;
  try {
    for (const step of steps) {
      if (signal.aborted) break;
      onStep(step, finished + 1, steps.length);
      if (!isSkipped(step)) await perform(step).catch((error: unknown) => skipSetting(step, error));
      finished++;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { journal, folder: store?.folder ?? null, finished, error: signal.aborted ? null : error };
  }
  const hasNone = journal.failures.length > 0 && journal.profiled.length === 0;
  return {
    journal,
    folder: store?.folder ?? null,
    finished,
    error: hasNone ? new InputError("no setting could be built and run") : null,
  };
}
