import type { SourcePage } from "../model/code.js";
import type { Series } from "../model/series.js";
import { isCounterPass, joinPasses } from "../profile/join-passes.js";
import { codeFinder } from "../profile/match-code.js";
import { type Capture, isRun } from "../profile/read-capture.js";
import { InputError } from "../support/errors.js";

/** Sorts one series' captures by what they turned out to be, since a source page may be named among either kind. */
export function sortCaptures(
  timed: Capture[],
  untimed: Capture[],
  folder = "",
): Pick<Series, "runs" | "counters" | "sourcePages"> {
  const all = [...timed, ...untimed];
  const sourcePages = all.filter((capture): capture is SourcePage => !isRun(capture));
  const kernels = all.filter(isRun).flatMap((run) => run.kernels);
  for (const page of sourcePages) {
    if (kernels.some(codeFinder([page]))) continue;
    throw new InputError(
      kernels.length === 0
        ? "a source page has no times, so give the raw page with it: ncu --import REPORT.ncu-rep --csv --page raw"
        : "this source page has none of the kernels of the captures beside it. Export both from one report.",
      folder ? `${folder}/${page.file}` : page.file,
    );
  }
  const passes = joinPasses(all.filter(isRun));
  const named = passes.slice(0, timed.filter(isRun).length);
  const runs = named.filter((run) => !isCounterPass(run, named));
  return { runs, counters: passes.filter((run) => !runs.includes(run)), sourcePages };
}
