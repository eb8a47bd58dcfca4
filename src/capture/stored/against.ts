import type { Comparison } from "../../compare/compare.js";
import type { Score } from "../../compare/results.js";
import { printedNumber } from "../../input/text/numbers.js";
import type { Series } from "../../model/series.js";
import type { Project } from "../../project/config.js";
import { loadResults } from "../../project/results/load-results.js";
import { isRejected } from "../../records/status.js";
import { type Analysis, analyse } from "../../study/analysis.js";
import type { Study } from "../../study/from-folder.js";
import { InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import { fold } from "../../support/text.js";
import type { CaptureJob } from "../capture.js";
import { fileFor } from "../folder/file-names.js";
import { NewStore } from "../folder/new-store.js";
import type { Journal } from "../journal.js";
import { describeMachine } from "../machine.js";
import { withBuilds } from "../plan/builds.js";
import type { CaptureOrder, TypedOrder } from "../plan/order.js";
import { requireSound } from "../plan/require-sound.js";
import { planRuns, type Step } from "../plan/steps.js";
import { driftMargin } from "./drift.js";
import { storedBaseline } from "./stored-baseline.js";
import { matchedTo, requireSameGpu, settingsOf, typeAgain } from "./stored-digest.js";

export interface AgainstOptions {
  /** The stored variant, if it was named. */
  variant: string | undefined;
  /** In percent, if it was typed. */
  margin: number | undefined;
  save: boolean;
}

export interface AgainstJob extends CaptureJob {
  stored: Series[];
  /** What the comparison calls the stored runs. */
  baseline: string;
  compare(journal: Journal): Analysis & { comparison: Comparison };
}

const NEW_BUILD = "new";

/** The variant that won, unless the digest was rejected; else its baseline. In a sweep, the last typed workload decides. */
function keptVariant({ analysis: { comparison, sweeps }, spec }: Study, { workloads }: TypedOrder): string | undefined {
  const swept = sweeps.filter(({ source }) => source === "variants");
  const sweep = swept.find(({ workload }) => workload === workloads.at(-1)?.name) ?? swept.at(-1);
  const [best] = comparison?.candidates ?? [];
  const bestSetting = sweep?.points.find(({ standing }) => standing === "best")?.variant;
  const winner = bestSetting ?? (best?.verdict === "faster" ? best.variant : undefined);
  return isRejected(spec.data.status) ? (comparison?.baseline ?? winner) : (winner ?? comparison?.baseline);
}

function storedVariant({ analysis: { series }, folder }: Study, wanted: string | undefined): string {
  const captured = series.filter(({ runs }) => runs.length > 0).map(({ variant }) => variant);
  const variant = wanted ?? captured[0] ?? "";
  if (captured.includes(variant)) return variant;
  throw new InputError(`it has no runs of a variant "${variant}".${suggest(variant, captured)}`, folder.path);
}

/** The digest's scores that were typed again, in the order typed. */
function storedScores(
  project: Project,
  { folder, spec }: Study,
  { figures, endToEnd, tolerance }: TypedOrder,
): Score[] {
  if (figures.some(({ role }) => role !== "score") || (endToEnd && figures.length === 0))
    throw new InputError(
      "--against compares kernel times and scores, since a whole program's speed varies too much between days. Leave out --higher and --lower, and give --end-to-end only with --score.",
    );
  const { scores } = loadResults(project, folder, spec).results;
  return figures.map(({ name }) => {
    const score = scores.find((stored) => fold(stored.name) === fold(name));
    const names = scores.map((stored) => stored.name);
    if (!score) throw new InputError(`it has no score "${name}".${suggest(name, names)}`, folder.path);
    const isRetyped = Object.keys(tolerance).length > 0;
    return { ...score, name, ...(isRetyped && { absolute: null, relative: null, ...tolerance }) };
  });
}

function seriesIn({ profiled, sources }: Journal, { variants, workloads, settings }: CaptureOrder): Series[] {
  return workloads.map(({ name: workload }) => {
    const runsOf = (kind: Step["kind"]): Series["runs"] =>
      profiled
        .filter(({ step }) => step.kind === kind && step.workload === workload)
        .map(({ step, run }) => ({ ...run, file: fileFor(kind, step, step.run) }));
    return {
      variant: variants[0]?.name ?? "",
      workload,
      runs: runsOf("timing"),
      counters: runsOf("thorough"),
      sourcePages: sources
        .filter(({ step }) => step.workload === workload)
        .map(({ step, page }) => ({ ...page, file: fileFor("source", step) })),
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
  const variant = storedVariant(study, options.variant ?? keptVariant(study, typed));
  const own = study.analysis.series.filter((series) => series.variant === variant && series.runs.length > 0);
  const names = own.map(({ workload }) => workload);
  const workloads = matchedTo(study, "workload", typed.workloads, names);
  const stored = own.filter(({ workload }) => workloads.some(({ name }) => name === workload));
  const baseline = `${variant.replace(/[^\w.+-]+/g, "_") || "digest"}-${study.folder.number}`;
  const candidate = { ...typed.variants[0], name: typed.variants[0]?.name || NEW_BUILD };
  if (candidate.name === baseline)
    throw new InputError(`"${baseline}" stands for the stored runs. Choose another --variant.`);
  const order = {
    ...typed,
    variants: [candidate],
    workloads,
    isCompared: true,
    settings: settingsOf(study, stored, typed.settings),
  };
  requireSound(order);
  const scores = storedScores(project, study, typed);
  const storedRuns = stored.flatMap(({ runs }) => runs);
  const marginOf = ({ profiled }: Journal): number =>
    options.margin ??
    driftMargin(
      study.analysis.thresholds.margin,
      storedRuns,
      profiled.filter(({ step }) => step.kind === "timing").map(({ run }) => run),
    );

  function compare(journal: Journal): Analysis & { comparison: Comparison } {
    const checked = scores.map(
      (score, at): Score => ({
        ...score,
        reference: null,
        of: (name, workload) =>
          name === baseline
            ? score.of(variant, workload)
            : journal.unprofiled
                .filter(({ step }) => step.workload === workload)
                .map(({ figures }) => printedNumber(figures[at] ?? "", "point") ?? null),
      }),
    );
    return analyse([...stored.map((series) => ({ ...series, variant: baseline })), ...seriesIn(journal, order)], {
      thresholds: { ...study.analysis.thresholds, margin: marginOf(journal) },
      columns: [],
      overrides: [],
      experiment: { baseline, pairs: order.pairs ?? [], sameWork: false, results: { endToEnd: [], scores: checked } },
      placeOf: (file) => ({ file, url: null }),
    }) as Analysis & { comparison: Comparison };
  }

  return {
    project,
    order,
    stored,
    baseline,
    steps: withBuilds(order, planRuns(order)),
    openStore: () =>
      options.save
        ? new NewStore(
            project,
            order,
            describeMachine(project.files.root),
            storedBaseline({ study, stored, baseline, scores, marginOf }),
          )
        : null,
    check: ({ run }) => requireSameGpu(study, stored, run),
    compare,
  };
}
