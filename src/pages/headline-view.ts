import type { CandidateComparison } from "../compare/compare.js";
import { LEAST_RUNS } from "../compare/interval.js";
import { type Change, hasMoved } from "../compare/judge.js";
import type { VerdictWord } from "../compare/timed-series.js";
import type { WorkloadComparison } from "../compare/workload.js";
import { distinct, present, rankBy } from "../support/collections.js";

/** The figure that one workload's verdict rests on. `name` is null for kernel time. */
interface HeadlineFigure extends Change {
  workload: string;
  name: string | null;
  word: VerdictWord;
}

export interface Headline extends CandidateComparison {
  figures: HeadlineFigure[];
  /** There are too many to give, so `figures` holds the worst and the best. */
  isRange: boolean;
  /** One of them has under three runs on a side. */
  fewRuns: boolean;
  singleRuns: boolean;
}

const MOST_FIGURES = 3;

function figuresOf({ workload, total, endToEnd, isOfSteps }: WorkloadComparison): HeadlineFigure[] {
  // A step's time is what the program takes, of which kernel time is a part.
  const steps = endToEnd.filter(({ kind }) => kind === "step");
  const kernels = { ...total, word: total.verdict, name: steps.length > 0 ? "kernel time" : null };
  const unprofiled = endToEnd.filter(({ kind }) => kind !== "step");
  // Tracing slows the host, and so overstates what a change there gains.
  const inOrder = isOfSteps ? [...unprofiled, ...steps] : [...steps, kernels, ...unprofiled];
  return inOrder.map((figure) => ({ ...figure, workload }));
}

/** Kernel time stands for its workload, unless another figure points the other way. A suite has its largest change. */
function decisive(report: WorkloadComparison): HeadlineFigure[] {
  const benchmarks = new Set<unknown>(
    report.endToEnd.filter(({ kind }) => kind === "benchmark").map(({ name }) => name),
  );
  const moved = rankBy(figuresOf(report).filter(hasMoved), ({ name, ratio }) =>
    benchmarks.has(name) ? Math.abs(Math.log(ratio ?? 1)) : Number.MAX_VALUE,
  );
  return present(["faster", "slower"].map((way) => moved.find(({ verdict }) => verdict === way)));
}

function tellingFigures({ verdict, workloads }: CandidateComparison): HeadlineFigure[] {
  if (verdict === "mixed" || hasMoved({ verdict })) return workloads.flatMap(decisive);
  const observed = workloads.flatMap(figuresOf).find(({ ratio }) => ratio !== null);
  const isTelling = verdict !== "incorrect" && workloads.length === 1 && observed?.reason !== "not-comparable";
  return observed && isTelling ? [observed] : [];
}

export function headlineOf(candidate: CandidateComparison): Headline {
  const all = tellingFigures(candidate);
  const gain = ({ ratio, verdict }: Change): number => Math.abs(Math.log(ratio ?? 1)) * (verdict === "faster" ? 1 : -1);
  const ranked = rankBy(all, gain);
  const isRange = all.length > MOST_FIGURES;
  const runs = all
    .filter(hasMoved)
    .map(({ baseline, candidate: own }) => Math.min(baseline?.runs ?? 0, own?.runs ?? 0));
  return {
    ...candidate,
    figures: isRange ? distinct(present([ranked.at(-1), ranked[0]])) : all,
    isRange,
    fewRuns: runs.some((count) => count < LEAST_RUNS),
    singleRuns: runs.includes(1),
  };
}
