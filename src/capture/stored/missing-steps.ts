// What a digest lacks of an order, which is what `--into` runs.
import { posix } from "node:path";
import { type Kernel, totalNs } from "../../model/kernel.js";
import type { Run } from "../../model/run.js";
import type { Series } from "../../model/series.js";
import { resultFiles } from "../../project/capture-files.js";
import type { Project } from "../../project/config.js";
import type { Study } from "../../study/from-folder.js";
import { InputError } from "../../support/errors.js";
import { escapeRegExp } from "../../support/text.js";
import { fileFor, lastPassIn } from "../folder/file-names.js";
import { RESULTS_FILE, resultsHeader } from "../folder/results-csv.js";
import { chooseCounters, LARGE_SHARE } from "../plan/choose-counters.js";
import type { CaptureOrder } from "../plan/order.js";
import { isSameSeries, planRuns, type Step } from "../plan/steps.js";
import type { Wanted } from "../wanted.js";
import { resultLines } from "./existing-store.js";

/** The lines of the results file that new rows will follow. */
function earlierResults(project: Project, { folder, spec }: Study, order: CaptureOrder): string[] {
  const header = resultsHeader(order);
  const path = posix.join(folder.path, RESULTS_FILE);
  if (!order.endToEnd) return [header];
  const { results, endToEnd, correctness } = spec.data;
  const isOwnFile = results ? resultFiles(spec.data).every((file) => file === RESULTS_FILE) : !endToEnd && !correctness;
  if (!isOwnFile)
    throw spec.error(
      ["results"],
      `capture adds figures only to the folder's own ${RESULTS_FILE}. Leave out --end-to-end, --higher, --lower and --score.`,
    );
  const lines = resultLines(project, folder, order);
  if (lines[0] === header) return lines;
  throw new InputError(
    `the typed figures would give the columns ${header}. Give --higher, --lower and --score as they were first typed.`,
    path,
    1,
  );
}

/** The kernels that have no counters. Once there has been a pass, only the large ones, unless more time is asked for. */
function uncounted({ runs, counters }: Series, run: Run, { allCounters, budget }: CaptureOrder): Kernel[] {
  // A timed run may be a pass for counters too, and then it reaches the source's.
  const passes = [...counters, ...runs.filter(({ kernels }) => kernels[0]?.metrics.uniformBranches !== undefined)];
  const counted = new Set(passes.flatMap(({ kernels }) => kernels.map(({ key }) => key)));
  const least = passes.length === 0 || allCounters || budget ? 0 : LARGE_SHARE * (totalNs(run.kernels) ?? 0);
  return run.kernels.filter((kernel) => !counted.has(kernel.key) && (kernel.totalNs ?? 0) >= least);
}

export function seriesOf({ analysis }: Study, step: Step): Series | undefined {
  return analysis.series.find((series) => isSameSeries(series, step));
}

/** `timed` is a run of this capture, for a series that had none. */
export function lackingCounters(series: Series | undefined, order: CaptureOrder, timed?: Run): Wanted | "all" {
  const run = series?.runs[0] ?? timed;
  return run ? { run, kernels: series ? uncounted(series, run, order) : run.kernels } : "all";
}

/** They are numbered on from the folder's files. */
export function missingSteps(project: Project, study: Study, order: CaptureOrder): Step[] {
  const results = earlierResults(project, study, order);
  const inFolder = project.files.list(study.folder.path).map(({ name }) => name);

  /** How many runs of the step's kind there are, and the highest number that one has. */
  function soFar(step: Step): { count: number; highest: number } {
    const isTiming = step.kind === "timing";
    const start = isTiming ? fileFor("timing", step, "\0").split("\0")[0] : `${step.variant},${step.workload},`;
    const numbered = new RegExp(`^${escapeRegExp(start ?? "")}(\\d+)`, "i");
    const numbers = (isTiming ? inFolder : results).flatMap((text) => numbered.exec(text)?.[1] ?? []).map(Number);
    const runs = seriesOf(study, step)?.runs.filter(({ file }) => file !== fileFor("counters", step)) ?? [];
    const count = isTiming ? runs.length : numbers.length;
    return { count, highest: Math.max(count, ...numbers) };
  }

  function isMissing(step: Step): boolean {
    if (step.kind === "warm-up")
      return lacksRuns({ ...step, kind: "timing" }) || (order.endToEnd !== null && lacksRuns(step));
    if (step.kind === "timeline")
      return study.spec.data.programs !== undefined && !inFolder.includes(fileFor("timeline", step));
    if (step.kind !== "counters") return soFar(step).count < step.run;
    const wanted = lackingCounters(seriesOf(study, step), order);
    return wanted === "all" || chooseCounters(wanted, order).length > 0;
  }

  const lacksRuns = (step: Step): boolean => soFar(step).count < order.runs;

  function renumbered(step: Step): Step {
    if (step.kind === "counters") return { ...step, run: lastPassIn(inFolder, step) + 1 };
    if (step.kind !== "timing" && step.kind !== "unprofiled") return step;
    const { count, highest } = soFar(step);
    return { ...step, run: step.run - count + highest };
  }

  return planRuns(order).filter(isMissing).map(renumbered);
}
