import { isDeepStrictEqual } from "node:util";
import { capturesOf, type Series } from "../../model/series.js";
import { joinPasses } from "../../profile/join-passes.js";
import { requireRepeats } from "../../profile/repeats.js";
import type { Project } from "../../project/config.js";
import { readSpec } from "../../study/description.js";
import { loadStudy, type Study } from "../../study/from-folder.js";
import { InputError } from "../../support/errors.js";
import type { CaptureJob } from "../capture.js";
import { patternFor } from "../folder/file-names.js";
import type { Placeholder, TypedOrder } from "../plan/order.js";
import { requireSound } from "../plan/require-sound.js";
import { inUnitsOf } from "../printed-figures.js";
import { suitsTimeline } from "../timeline.js";
import { isDiscussed, timedRun } from "../wanted.js";
import { ExistingStore } from "./existing-store.js";
import { lackingCounters, missingSteps, seriesOf } from "./missing-steps.js";
import { changedFiles, changedProgram, changedTime } from "./same-program.js";
import { matchedTo, requireSameGpu, settingsOf, typeAgain } from "./stored-digest.js";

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
    figures: inUnitsOf(typed.figures, spec.data.endToEnd ?? []),
    isCompared: spec.data.captures?.join() !== patternFor("counters", names),
    settings: settingsOf(study, stored, typed.settings),
  };
  const order = { ...asked, takesTimeline: suitsTimeline(asked) };
  requireSound(order);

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
  const missing = missingSteps(project, study, order);
  const isTimed = missing.some(({ kind }) => kind === "timing");
  const steps = missing.filter(
    (step) => isTimed || step.kind !== "counters" || order.allCounters || isDiscussed(analysis, step),
  );

  return {
    project,
    order,
    stored,
    steps,
    async wanted(journal) {
      const now = isTimed ? (await loadStudy(project, readSpec(project, folder))).analysis : analysis;
      return (step) =>
        order.allCounters || isDiscussed(now, step)
          ? lackingCounters(seriesOf(study, step), order, timedRun(journal, step))
          : null;
    },
    openStore: () => new ExistingStore(project, folder, order),
    checkProgram: (step) => requireUnchanged(changedProgram(spec.data, changed, order, step)),
    check({ step, run }) {
      requireSameGpu(study, stored, run);
      const series = seriesOf(study, step);
      const earlier = series ? capturesOf(series) : [];
      requireRepeats(joinPasses([...earlier, { ...run, programs: [] }]), (first, reason) =>
        notARepeat(`${first}: ${reason}`),
      );
      if (step.kind === "timing") requireUnchanged(changedTime(series?.runs ?? [], run, changed));
    },
  };
}
