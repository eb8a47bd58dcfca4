import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Kernel, totalNs } from "../../model/kernel.js";
import type { Run } from "../../model/run.js";
import { capturesOf, type Series } from "../../model/series.js";
import { joinPasses } from "../../profile/join-passes.js";
import { requireRepeats } from "../../profile/repeats.js";
import { resultFiles } from "../../project/capture-files.js";
import type { Project } from "../../project/config.js";
import { readSpec } from "../../study/description.js";
import { loadStudy, type Study } from "../../study/from-folder.js";
import { InputError } from "../../support/errors.js";
import { escapeRegExp } from "../../support/text.js";
import type { CaptureJob } from "../capture.js";
import { fileFor, lastPassIn, patternFor } from "../folder/file-names.js";
import { RESULTS_FILE, resultsHeader } from "../folder/results-csv.js";
import { chooseCounters, LARGE_SHARE } from "../plan/choose-counters.js";
import type { CaptureOrder, Placeholder, TypedOrder } from "../plan/order.js";
import { requireSound } from "../plan/require-sound.js";
import { isSameSeries, planRuns, type Step } from "../plan/steps.js";
import { suitsTimeline } from "../timeline.js";
import { isExplained, timedIn, type Wishes } from "../wanted.js";
import { ExistingStore, resultLines } from "./existing-store.js";
import { changedFiles, changedProgram, changedTime } from "./same-program.js";
import { matchedTo, requireSameGpu, settingsOf, typeAgain } from "./stored-digest.js";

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

/** A hand-written run.yaml may have its own name for a setting. */
function namedAsStored({ spec }: Study, typed: Placeholder): Placeholder {
  const [name = typed.name] =
    Object.entries(spec.data.variants ?? {}).find(
      ([, { parameters }]) => parameters && isDeepStrictEqual(parameters, typed.parameters),
    ) ?? [];
  return { ...typed, name };
}

/** Brings each variant and workload of a digest up to the number of runs that was asked for. */
export function intoJob(
  project: Project,
  study: Study,
  typed: TypedOrder,
  isSameProgram: boolean,
): CaptureJob & { stored: Series[] } {
  const { folder, spec, analysis } = study;
  if (typed.command.length === 0)
    throw typeAgain(study, "give its variants and workloads again, and the program after --.");
  const variants = matchedTo(
    study,
    "variant",
    typed.variants.map((variant) => namedAsStored(study, variant)),
    Object.keys(spec.data.variants ?? {}),
  );
  const workloads = matchedTo(study, "workload", typed.workloads, spec.data.workloads ?? []);
  const names = { variant: variants[0]?.name ?? "", workload: workloads[0]?.name ?? "" };
  const stored = analysis.series.filter(({ variant }) => variants.some(({ name }) => name === variant));
  const asked = {
    ...typed,
    variants,
    workloads,
    isCompared: spec.data.captures?.join() !== patternFor("thorough", names),
    settings: settingsOf(study, stored, typed.settings),
  };
  const order = { ...asked, takesTimeline: suitsTimeline(asked) };
  requireSound(order);
  const results = earlierResults(project, study, order);
  const inFolder = project.files.list(folder.path).map(({ name }) => name);
  const seriesOf = (step: Step): Series | undefined => stored.find((series) => isSameSeries(series, step));

  /** How many runs of the step's kind there are, and the highest number that one has. */
  function soFar(step: Step): { count: number; highest: number } {
    const isTiming = step.kind === "timing";
    const start = isTiming ? fileFor("timing", step, "\0").split("\0")[0] : `${step.variant},${step.workload},`;
    const numbered = new RegExp(`^${escapeRegExp(start ?? "")}(\\d+)`, "i");
    const numbers = (isTiming ? inFolder : results).flatMap((text) => numbered.exec(text)?.[1] ?? []).map(Number);
    const runs = seriesOf(step)?.runs.filter(({ file }) => file !== fileFor("thorough", step)) ?? [];
    const count = isTiming ? runs.length : numbers.length;
    return { count, highest: Math.max(count, ...numbers) };
  }

  function wish(step: Step, timed?: Run): ReturnType<Wishes> {
    const series = seriesOf(step);
    const run = series?.runs[0] ?? timed;
    return run ? { run, kernels: series ? uncounted(series, run, order) : run.kernels } : "all";
  }

  function isMissing(step: Step): boolean {
    if (step.kind === "warm-up") return [{ ...step, kind: "timing" as const }, step].some(lacksRuns);
    if (step.kind === "timeline")
      return spec.data.programs !== undefined && !inFolder.includes(fileFor("timeline", step));
    if (step.kind !== "thorough") return soFar(step).count < step.run;
    const wanted = wish(step);
    return wanted === "all" || (wanted !== null && chooseCounters(wanted, order).length > 0);
  }

  function lacksRuns(step: Step): boolean {
    return (step.kind === "timing" || order.endToEnd !== null) && soFar(step).count < order.runs;
  }

  function renumbered(step: Step): Step {
    if (step.kind === "thorough") return { ...step, run: lastPassIn(inFolder, step) + 1 };
    if (step.kind !== "timing" && step.kind !== "unprofiled") return step;
    const { count, highest } = soFar(step);
    return { ...step, run: step.run - count + highest };
  }

  const notARepeat = (reason: string, remedy = "Type the same program and arguments"): InputError =>
    new InputError(
      `the new run is not a repeat of ${reason}. ${remedy}, or compare a changed build with --against ${folder.number}.`,
      folder.path,
    );
  const requireUnchanged = (change: string | undefined): void => {
    if (change && !isSameProgram)
      throw notARepeat(`the stored ones: ${change}`, "Add --same-program if the code is the same");
  };
  const changed = changedFiles(project, spec.data);
  const missing = planRuns(order).filter(isMissing).map(renumbered);
  const isTimed = missing.some(({ kind }) => kind === "timing");
  const steps = missing.filter(
    (step) => isTimed || step.kind !== "thorough" || order.allCounters || isExplained(analysis, step),
  );

  return {
    project,
    order,
    stored,
    steps,
    async wanted(journal) {
      const now = isTimed ? (await loadStudy(project, readSpec(project, folder))).analysis : analysis;
      return (step) => (order.allCounters || isExplained(now, step) ? wish(step, timedIn(journal)(step)) : null);
    },
    openStore: () => new ExistingStore(project, folder, order),
    checkProgram: (step) => requireUnchanged(changedProgram(spec.data, changed, order, step)),
    check({ step, run }) {
      requireSameGpu(study, stored, run);
      const series = seriesOf(step);
      const earlier = series ? capturesOf(series) : [];
      requireRepeats(joinPasses([...earlier, { ...run, programs: [] }]), (first, reason) =>
        notARepeat(`${first}: ${reason}`),
      );
      if (step.kind === "timing") requireUnchanged(changedTime(series?.runs ?? [], run, changed));
    },
  };
}
