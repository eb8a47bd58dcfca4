import { hostname } from "node:os";
import type { Project } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { InputError } from "../support/errors.js";
import { withoutPrivateParts } from "../support/privacy.js";
import { codeWithoutSecrets } from "../support/secrets.js";
import { clip } from "../support/text.js";
import type { Journal, Profiled, Store } from "./journal.js";
import { sharersOfBuild, withBuilds } from "./plan/builds.js";
import { type CounterChoice, chooseCounters, chooseMissed } from "./plan/choose-counters.js";
import { type CaptureOrder, isSweep } from "./plan/order.js";
import { isExplaining, isSameSeries, type Step, stepName } from "./plan/steps.js";
import { type Progress, StepTimes } from "./progress.js";
import { recorder } from "./record.js";
import { StepFailure, withDriverHint } from "./run-step.js";
import type { WantedBy } from "./wanted.js";

export interface CaptureJob {
  project: Project;
  order: CaptureOrder;
  /** Without their builds. Passes for counters are only candidates, until `wanted` has had its say. */
  steps: Step[];
  /** Is asked once the times are known. */
  wanted(journal: Journal, folder: DataFolder | null): Promise<WantedBy>;
  /** The kinds of run of which these rounds have given enough. */
  settledKinds?(journal: Journal, rounds: number): Step["kind"][];
  /** Its result stands without counters, so a pass for them that fails is only a warning. */
  needsOnlyTimes?: boolean;
  /** Gives null to write nothing. A dry run never calls it. */
  openStore(): Store | null;
  /** Throws for a program that must not be run. It has been built. */
  checkProgram?(step: Step): void;
  /** Throws for a run that must not be used. */
  check?(profiled: Profiled): void;
}

export interface Listener {
  signal: AbortSignal;
  /** The steps that will explain the times, and the seconds that they are expected to take. */
  onPlan(steps: Step[], seconds: number, journal: Journal): void;
  onProgress(progress: Progress): void;
  onWarning(warning: InputError): void;
}

export interface CaptureOutcome {
  journal: Journal;
  /** Null when nothing was kept. */
  folder: DataFolder | null;
  /** How many steps were dealt with, of how many. */
  finished: number;
  planned: number;
  error: InputError | null;
}

const LONGEST_REASON = 200;

function passesFor(step: Step, choices: CounterChoice[], firstRun: number): Step[] {
  return choices.map((choice, at) => ({ ...step, run: firstRun + at, choice }));
}

/** Runs every step, and keeps those that finished when one fails or the signal stops it. */
export async function capture(job: CaptureJob, listener: Listener): Promise<CaptureOutcome> {
  const { order } = job;
  const { signal, onPlan, onProgress, onWarning } = listener;
  const store = job.openStore();
  const journal: Journal = {
    profiled: [],
    unprofiled: [],
    units: new Map(),
    sources: [],
    timelines: [],
    failures: [],
    programs: {},
  };
  const record = recorder(job, journal, store, listener);
  const times = new StepTimes();
  const done: Step[] = [];
  let queue: Step[] = [];
  let candidates = job.steps.filter(isExplaining);
  const planned = (): number => done.length + queue.length + candidates.length;

  function enqueue(steps: Step[]): void {
    const built = done.filter(({ kind }) => kind === "build");
    queue = withBuilds(order, steps, built);
  }

  function skipSetting(step: Step, { gist, reason: told }: StepFailure): void {
    const reason = clip(
      withoutPrivateParts(codeWithoutSecrets(gist.trim().replace(/\s*\n\s*/g, " ")), [hostname()]),
      LONGEST_REASON,
    );
    const variants = step.kind === "build" ? sharersOfBuild(order, step.variant) : [step.variant];
    journal.failures.push(...variants.map((variant) => ({ variant, step, reason })));
    onWarning(new InputError(`skipping ${variants.join(", ")}${step.workload && ` on ${step.workload}`}: ${told}`));
    store?.update(journal);
  }

  /** Throws the error on, unless the capture can do without the step. */
  function survive(step: Step, error: unknown): void {
    if (signal.aborted) throw error;
    const warn = (text: string): void => onWarning(new InputError(text));
    if (step.kind === "timeline" && error instanceof Error) {
      queue = queue.filter((other) => other === step || other.kind !== "timeline");
      warn(`there is no timeline, and all else is kept: ${error.message}`);
    } else if (!(error instanceof StepFailure)) throw error;
    else if (error.kind === "no-launches" && isFollowedUp(step)) return;
    else if (step.choice && (error.kind === "no-launches" || job.needsOnlyTimes))
      warn(`${stepName(step)} are missing, and the times are kept: ${error.reason}`);
    else if (isSweep(order) && !(step.choice && error.kind === "stalled")) skipSetting(step, error);
    else throw error;
  }

  /** ncu gives up on a named metric that a GPU lacks and only warns of a section's, so counters may come without times. */
  function isFollowedUp({ kind, choice }: Step): boolean {
    return choice?.isWarm ?? (kind === "timing" && !order.isCompared && order.runs === 1 && candidates.length > 0);
  }

  const hasFailed = (name: string, workload: string): boolean =>
    journal.failures.some(({ variant, step }) => variant === name && ["", workload].includes(step.workload));
  // A build is still needed while any setting that shares it can run.
  const isSkipped = ({ kind, variant, workload }: Step): boolean =>
    (kind === "build" ? sharersOfBuild(order, variant) : [variant]).every((name) => hasFailed(name, workload));

  async function perform(step: Step): Promise<void> {
    const started = performance.now();
    const timedSeconds = times.like({ ...step, kind: "timing" });
    function onTick(seconds: number, launches: number | null = null): undefined {
      const secondsLeft = times.left(queue, seconds, launches);
      onProgress({ step, at: done.length + 1, of: planned(), seconds, launches, secondsLeft });
    }
    onTick(0);
    await record(step, { timedSeconds, onTick }).catch((error: unknown) => survive(step, error));
    times.add(step, (performance.now() - started) / 1000);
    const counted = journal.profiled.find((entry) => entry.step === step)?.run ?? null;
    const missed = step.choice ? chooseMissed(step.choice, counted, order, timedSeconds) : [];
    const passes = queue.filter((other) => other.choice && isSameSeries(other, step) && (counted || other !== step));
    queue.splice(1, 0, ...passesFor(step, missed, Math.max(step.run, ...passes.map(({ run }) => run + 1))));
  }

  function dropSettled(rounds: number): void {
    const settled = job.settledKinds?.(journal, rounds) ?? [];
    if (settled.length > 0) enqueue(queue.filter(({ kind }) => kind !== "build" && !settled.includes(kind)));
  }

  async function runQueue(): Promise<void> {
    for (let [step] = queue; step && !signal.aborted; [step] = queue) {
      if (!isSkipped(step)) await perform(step);
      done.push(step);
      queue.shift();
      if (queue[0] && queue[0].round > step.round) dropSettled(step.round);
    }
  }

  async function plan(): Promise<void> {
    const wantedBy = await job.wanted(journal, store?.folder ?? null);
    const steps = candidates.flatMap((step): Step[] => {
      const wanted = isSkipped(step) ? null : step.kind === "counters" ? wantedBy(step) : "all";
      if (wanted === "all") return [step];
      return wanted ? passesFor(step, chooseCounters(wanted, order), step.run) : [];
    });
    candidates = [];
    enqueue(steps);
    if (steps.length > 0 || !job.needsOnlyTimes) onPlan(steps, times.left(queue, 0, null) ?? 0, journal);
  }

  const outcome = (error: InputError | null): CaptureOutcome => ({
    journal,
    folder: store?.folder ?? null,
    finished: done.length,
    planned: planned(),
    error: error && (journal.profiled.length > 0 ? error : withDriverHint(error)),
  });
  try {
    enqueue(job.steps.filter((step) => !isExplaining(step)));
    await runQueue();
    if (!signal.aborted && candidates.length > 0) await plan();
    await runQueue();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return outcome(signal.aborted ? null : error);
  }
  const hasNone = journal.failures.length > 0 && journal.profiled.length === 0;
  return outcome(hasNone ? new InputError("no setting could be built and run") : null);
}
