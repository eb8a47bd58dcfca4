import { isBenchmarkFile } from "../model/benchmark.js";
import type { SourcePage } from "../model/code.js";
import type { Notice } from "../model/notice.js";
import { isTrace } from "../model/run.js";
import type { Series } from "../model/series.js";
import { isCounterPass, joinPasses } from "../profile/join-passes.js";
import { codeFinder } from "../profile/match-code.js";
import { type Capture, isRun } from "../profile/read-capture.js";
import { InputError } from "../support/errors.js";
import { ofLeadingRank } from "./timeline.js";

const OTHER_KERNELS = "it has none of the kernels of the captures beside it. Export both from one report.";

/** Sorts one series' captures by what they turned out to be, since a source page may be named among either kind. */
export function sortCaptures(
  timed: Capture[],
  untimed: Capture[],
  folder = "",
): Pick<Series, "runs" | "counters" | "traces" | "sourcePages" | "benchmarks"> {
  const all = [...timed, ...untimed];
  const pages = all.filter((capture): capture is SourcePage => !isRun(capture) && !isBenchmarkFile(capture));
  const benchmarks = all.filter(isBenchmarkFile);
  const traces = all.filter(isRun).filter(isTrace);
  // A trace among the counters lends only its steps. A timed one times the kernels too, and the rest lend counters.
  const timedTraces = ofLeadingRank(traces.filter((trace) => timed.includes(trace)));
  const [first, ...others] = joinPasses([...timedTraces, ...all.filter(isRun).filter((run) => !isTrace(run))]);
  if (!first) {
    if (!pages[0]) return { runs: [], counters: [], sourcePages: [], benchmarks };
    throw new InputError(
      "a source page has no times, so give the raw page with it: ncu --import REPORT.ncu-rep --csv --page raw",
      folder ? `${folder}/${pages[0].file}` : pages[0].file,
    );
  }
  const kernels = [first, ...others].flatMap((run) => run.kernels);
  const sourcePages = pages.filter((page) => kernels.some(codeFinder([page])));
  const unused = pages
    .filter((page) => !sourcePages.includes(page))
    .map(({ file, unusable = OTHER_KERNELS }): Notice => ({ id: "unusable-source", file, reason: unusable }));
  const passes = [unused.length > 0 ? { ...first, notices: [...first.notices, ...unused] } : first, ...others];
  const named = passes.slice(0, timedTraces.length || timed.filter(isRun).length);
  const runs = named.filter((run) => !isCounterPass(run, named));
  return { runs, counters: passes.filter((run) => !runs.includes(run)), traces, sourcePages, benchmarks };
}
