import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Run } from "../../model/run.js";
import { capturesOf, type Series } from "../../model/series.js";
import { requireRepeats } from "../../profile/repeats.js";
import { resultFiles } from "../../project/capture-files.js";
import type { Project } from "../../project/config.js";
import type { Study } from "../../study/from-folder.js";
import { InputError } from "../../support/errors.js";
import { escapeRegExp } from "../../support/text.js";
import type { CaptureJob } from "../capture.js";
import { fileFor, patternFor } from "../folder/file-names.js";
import { RESULTS_FILE, resultsHeader } from "../folder/results-csv.js";
import { withBuilds } from "../plan/builds.js";
import type { CaptureOrder, Placeholder, TypedOrder } from "../plan/order.js";
import { requireSound } from "../plan/require-sound.js";
import { planRuns, type Step } from "../plan/steps.js";
import { ExistingStore } from "./existing-store.js";
import { matchedTo, requireSameGpu, settingsOf, typeAgain } from "./stored-digest.js";

/** The lines of the results file that new rows will follow. */
function earlierResults({ files }: Project, { folder, spec }: Study, order: CaptureOrder): string[] {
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
  const lines = files.exists(path) ? files.text(path).trimEnd().split("\n") : [header];
  if (lines[0] === header) return lines;
  throw new InputError(
    `the typed figures would give the columns ${header}. Give --higher, --lower and --score as they were first typed.`,
    path,
    1,
  );
}

/** A pass for counters takes many replays, and reaches the source's counters. */
const isThorough = ({ kernels }: Run): boolean => kernels.some(({ metrics }) => metrics.uniformBranches !== undefined);

/** A hand-written run.yaml may have its own name for a setting. */
function namedAsStored({ spec }: Study, typed: Placeholder): Placeholder {
  const [name = typed.name] =
    Object.entries(spec.data.variants ?? {}).find(
      ([, { parameters }]) => parameters && isDeepStrictEqual(parameters, typed.parameters),
    ) ?? [];
  return { ...typed, name };
}

/** Brings each variant and workload of a digest up to the number of runs that was asked for. */
export function intoJob(project: Project, study: Study, typed: TypedOrder): CaptureJob & { stored: Series[] } {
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
  const order = {
    ...typed,
    variants,
    workloads,
    isCompared: spec.data.captures?.join() !== patternFor("thorough", names),
    settings: settingsOf(study, stored, typed.settings),
  };
  requireSound(order);
  const results = earlierResults(project, study, order);
  const inFolder = project.files.list(folder.path).map(({ name }) => name);
  const seriesOf = (step: Step): Series | undefined =>
    stored.find(({ variant, workload }) => variant === step.variant && workload === step.workload);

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

  function isMissing(step: Step): boolean {
    if (step.kind === "warm-up") return soFar(step).count < order.runs;
    if (step.kind !== "thorough") return soFar(step).count < step.run;
    const { counters = [], runs = [] } = seriesOf(step) ?? {};
    return counters.length === 0 && !runs.some(isThorough) && !inFolder.includes(fileFor("thorough", step));
  }

  function renumbered(step: Step): Step {
    if (step.kind !== "timing" && step.kind !== "unprofiled") return step;
    const { count, highest } = soFar(step);
    return { ...step, run: step.run - count + highest };
  }

  return {
    project,
    order,
    stored,
    steps: withBuilds(order, planRuns(order).filter(isMissing)).map(renumbered),
    openStore: () => new ExistingStore(project, folder, order, results),
    check({ step, run }) {
      requireSameGpu(study, stored, run);
      const series = seriesOf(step);
      requireRepeats(
        [...(series ? capturesOf(series) : []), { ...run, programs: [] }],
        (first, reason) =>
          new InputError(
            `the new run is not a repeat of ${first}: ${reason}. Type the same program and arguments, or compare a changed build with --against ${folder.number}.`,
            folder.path,
          ),
      );
    },
  };
}
