import type { Comparison } from "../../compare/compare.js";
import { hasMoved, OTHER_DAY_MARGIN } from "../../compare/judge.js";
import { endToEndSeries } from "../../compare/results.js";
import type { Series } from "../../model/series.js";
import { joinPasses } from "../../profile/join-passes.js";
import type { Project } from "../../project/config.js";
import { type Analysis, analyse } from "../../study/analysis.js";
import type { Study } from "../../study/from-folder.js";
import { present } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import type { CaptureJob } from "../capture.js";
import { fileFor } from "../folder/file-names.js";
import { NewStore } from "../folder/new-store.js";
import type { Journal } from "../journal.js";
import { describeMachine } from "../machine.js";
import type { CaptureOrder, TypedOrder } from "../plan/order.js";
import { requireSound } from "../plan/require-sound.js";
import { planRuns, type Step } from "../plan/steps.js";
import { everyKernelIn, timedRun } from "../wanted.js";
import { storedBaseline } from "./stored-baseline.js";
import { matchedTo, requireSameGpu, settingsOf, typeAgain } from "./stored-digest.js";
import { type Skips, StoredFigures } from "./stored-figures.js";
import { storedVariant } from "./stored-variant.js";

export interface AgainstOptions {
  /** The stored variant, if it was named. */
  variant: string | undefined;
  /** In percent, if it was typed. */
  margin: number | undefined;
  save: boolean;
  /** The number of runs was not typed, so fewer do once they show that nothing moved. */
  mayStopEarly: boolean;
  skips: Skips;
}

/** What the digest has and the comparison lacks. */
export interface Unchecked {
  figures: ReturnType<StoredFigures["unread"]>;
  workloads: string[];
}

export interface AgainstJob extends CaptureJob {
  stored: Series[];
  compare(journal: Journal): Analysis & { comparison: Comparison };
  unchecked(journal: Journal): Unchecked;
}

const NEW_BUILD = "new";

/** Fewer runs would not show their own noise. */
const FEWEST_RUNS = 3;

function seriesIn({ profiled, sources }: Journal, { variants, workloads, settings }: CaptureOrder): Series[] {
  return workloads.map(({ name: workload }) => {
    const runsOf = (kind: Step["kind"]): Series["runs"] =>
      profiled
        .filter(({ step }) => step.kind === kind && step.workload === workload)
        .map(({ step, run }) => ({ ...run, file: fileFor(kind, step, step.run) }));
    const timed = runsOf("timing");
    const joined = joinPasses([...timed, ...runsOf("counters")]);
    return {
      variant: variants[0]?.name ?? "",
      workload,
      runs: joined.slice(0, timed.length),
      counters: joined.slice(timed.length),
      sourcePages: sources
        .filter(({ step }) => step.workload === workload)
        .map(({ step, page }) => ({ ...page, file: fileFor("source", step, step.run) })),
      declared: settings,
    };
  });
}

/** Profiles one build, to set it beside a digest's stored runs. */
export function againstJob(project: Project, study: Study, typed: TypedOrder, options: AgainstOptions): AgainstJob {
  if (typed.command.length === 0) throw typeAgain(study, "name the new build after --.");
  if (typed.variants.length > 1 || typed.variants[0]?.parameters)
    throw new InputError(
      "--against profiles one build. To choose the stored variant, write it like --against 0004:tiled",
    );
  const variant = storedVariant(study, typed, options.variant);
  const own = study.analysis.series.filter((series) => series.variant === variant && series.runs.length > 0);
  const names = own.map(({ workload }) => workload);
  const workloads = matchedTo(study, "workload", typed.workloads, names);
  // The new build gets no timeline and no benchmarks, so the stored ones would have nothing to be compared with.
  const stored = own
    .filter(({ workload }) => workloads.some(({ name }) => name === workload))
    .map((series): Series => ({ ...series, traces: [], benchmarks: [] }));
  const baseline = `${variant.replace(/[^\w.+-]+/g, "_") || "digest"}-${study.folder.number}`;
  const candidate = { ...typed.variants[0], name: typed.variants[0]?.name || NEW_BUILD };
  if (candidate.name === baseline)
    throw new InputError(`"${baseline}" stands for the stored runs. Choose another --variant.`);
  const figures = new StoredFigures(project, study, stored, typed, options.skips);
  const order: CaptureOrder = {
    ...typed,
    variants: [candidate],
    workloads,
    figures: figures.printed,
    endToEnd: typed.endToEnd ?? (figures.needsUnprofiledRun ? typed.command : null),
    takesTimeline: false,
    isCompared: true,
    settings: settingsOf(study, stored, typed.settings),
  };
  requireSound(order);
  const margin = options.margin ?? Math.max(study.analysis.thresholds.margin, OTHER_DAY_MARGIN);

  function compare(journal: Journal): Analysis & { comparison: Comparison } {
    const both = figures.beside(journal, baseline);
    const series = [...stored.map((one) => ({ ...one, variant: baseline })), ...seriesIn(journal, order)];
    return analyse(series, {
      thresholds: { ...study.analysis.thresholds, margin },
      columns: [],
      overrides: [],
      experiment: { baseline, pairs: order.pairs ?? [], sameWork: false, results: both },
      timed: endToEndSeries(both, series),
      placeOf: (file) => ({ file, url: null }),
    }) as Analysis & { comparison: Comparison };
  }

  const judgedOn = (journal: Journal): Comparison["candidates"][number]["workloads"] =>
    compare(journal).comparison.candidates[0]?.workloads ?? [];

  function settledKinds(journal: Journal, rounds: number): Step["kind"][] {
    const judged = judgedOn(journal);
    const speeds = judged.flatMap(({ endToEnd }) => endToEnd);
    const isEnough = options.mayStopEarly && rounds >= FEWEST_RUNS;
    // A short kernel's interval may stay wide, but a verdict of slower needs its estimate beyond the margin too.
    const isNear = ({ ratio }: { ratio: number | null }): boolean =>
      ratio !== null && Math.abs(ratio - 1) <= margin / 100;
    const isTimed = isEnough && judged.every(({ total, kernels }) => total.verdict === "same" && kernels.every(isNear));
    // One run shows that a figure is where it was, and a score needs no more.
    const isMeasured = typed.endToEnd
      ? isTimed && speeds.every((speed) => (figures.hasTypedSpeeds ? speed.verdict === "same" : isNear(speed)))
      : speeds.every((speed) => speed.ratio === null || (options.mayStopEarly && isNear(speed)));
    return present([isTimed ? "timing" : null, isMeasured ? "unprofiled" : null]);
  }

  return {
    project,
    order,
    stored,
    steps: planRuns(order),
    settledKinds,
    needsOnlyTimes: true,
    async wanted(journal) {
      if (options.save || order.allCounters) return everyKernelIn(journal);
      const judged = judgedOn(journal);
      return (step) => {
        const moved = judged
          .filter(({ workload }) => workload === step.workload)
          .flatMap(({ kernels }) => kernels.filter((kernel) => hasMoved(kernel) || kernel.verdict === "added"))
          .flatMap(({ keys }) => keys.candidate);
        const run = timedRun(journal, step);
        return run ? { run, kernels: run.kernels.filter(({ key }) => moved.includes(key)) } : null;
      };
    },
    openStore: () =>
      options.save
        ? new NewStore(
            project,
            order,
            describeMachine(project.files.root),
            storedBaseline({ study, stored, baseline, figures, margin }),
          )
        : null,
    check: ({ run }) => requireSameGpu(study, stored, run),
    compare(journal) {
      const analysis = compare(journal);
      // An unchanged build is what a gate usually sees, and no cause for a caution.
      for (const workload of analysis.comparison.candidates.flatMap((one) => one.workloads))
        workload.sameBinary = false;
      return analysis;
    },
    unchecked: (journal) => ({
      workloads: names.filter((name) => !workloads.some((typed) => typed.name === name)),
      figures: figures.unread(journal),
    }),
  };
}
