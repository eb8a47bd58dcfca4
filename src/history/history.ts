import type { TimedKernel } from "../compare/timed-kernel.js";
import { present, rankBy, sum } from "../support/collections.js";
import { type Advice, adviceOf } from "./advice.js";
import { inOrderOfDate } from "./chronology.js";
import { type Course, courseOf, type Track } from "./course.js";
import { figureTracksOf } from "./figure-tracks.js";
import { kernelHistoryOf } from "./kernel-tracks.js";
import type { MeasuredDigest } from "./measurements.js";
import { totalsOf, totalTracksOf } from "./total-tracks.js";

/** What `ncu-digest history --format json` prints. */
export interface History {
  /** One for each kernel, GPU, profiler settings and workload. The best-measured conditions and largest kernels come first. */
  series: Course[];
  /** One for each end-to-end figure, benchmark and figure of a step, on each GPU and workload, and for total kernel time where kernels were replaced. */
  figures: Course[];
  /** What the digests recommended, and what came of it, largest first. */
  advice: Advice[];
}

export interface HistoryOptions {
  /** Keeps the series that have such a kernel at any point, and the advice on them. */
  isWanted?: ((kernel: TimedKernel) => boolean) | undefined;
  isWantedFigure?: ((name: string) => boolean) | undefined;
  /** The first day, or month, to show. */
  since?: string | undefined;
}

const sizeOf = ({ adopted, notAdopted }: Track): number => adopted.length + notAdopted.length;

export function historyOf(given: MeasuredDigest[], options: HistoryOptions = {}): History {
  const { isWanted = () => true, isWantedFigure = () => true, since = "" } = options;
  const digests = inOrderOfDate(given);
  const known = kernelHistoryOf(digests);
  const byConditions = known.tracks.map((own) => own.filter(({ kernels }) => kernels.some(isWanted)));
  // The conditions under which these kernels were measured most often come first.
  const tracks = rankBy(byConditions, (own) => sum(own.map(sizeOf))).flat();
  // A lone point that was then fused is told by the line of the fused kernel.
  const told = tracks.filter(({ adopted, subject }) => !subject.became || adopted.length > 1);
  const wanted = new Set(tracks.flatMap(({ kernels }) => kernels));
  const figures = [...figureTracksOf(digests, known), ...totalTracksOf(totalsOf(known), known.links)].filter(
    ({ adopted, notAdopted }) => [...adopted, ...notAdopted].some(({ label }) => isWantedFigure(label)),
  );
  const advice = adviceOf(known, ({ kernels }) => kernels.some((kernel) => wanted.has(kernel)));
  const courses = (own: Track[]): Course[] => present(own.map((track) => courseOf(track, since)));
  return {
    series: courses(told),
    figures: courses(rankBy(figures, sizeOf)),
    advice: advice.filter(({ state, outcome }) => state === "open" || (outcome?.date ?? "") >= since),
  };
}
