import { hasMoved, type Verdict } from "../compare/judge.js";
import type { TimedFigure, VerdictWord } from "../compare/timed-series.js";
import type { KernelClass } from "../diagnose/classify.js";
import type { Conditions } from "../model/run.js";
import { rankBy } from "../support/collections.js";
import { naturalOrder } from "../support/text.js";
import type { Build, MeasuredDigest, StoredKernel, StoredRates, WhyNotAdopted } from "./measurements.js";

/** Where a measurement was published. */
export interface Source {
  /** The digest's number. */
  digest: string;
  /** Its page, from the project's root. */
  page: string;
  date: string;
  variant: string;
  commit: string | null;
}

/** One measurement against an earlier one. */
export interface Step {
  verdict: Verdict;
  word: VerdictWord;
  /** Later over earlier; null where the two cannot be compared. */
  ratio: number | null;
  /** The SM clocks differed enough to change the verdict, so the ratio is of cycles. */
  atOneClock: boolean;
  /** It has no verdict, and is worse: by enough to fail a gate (`loss`), or by less, in too few or too noisy runs. */
  doubt?: "loss" | "runs";
  /** Nothing but the figure's name suggests that the two are of one program. */
  isAssumed?: boolean;
}

export interface Point extends Source {
  /** Its label in that digest. Kernels that count as one are joined with `+`. */
  label: string;
  /** In the unit of its series. */
  value: number;
  runs: number;
  driver: string | null;
  /** The mean time of one launch; for several kernels, of one pass through them all. This and the rest are for kernels. */
  launchNs: number | null;
  launches: number | null;
  rates: StoredRates | null;
  class: KernelClass | null;
  /** Its first cause. `gain` is the estimated share of its time that removing the cause would save. */
  cause: { id: string; evidence: Record<string, string | boolean>; gain: number | null } | null;
  /** The verdict against the point before, or null. For a build that was not adopted, against its own baseline. */
  step: Verdict | null;
  word: VerdictWord | null;
  /** Its value over that of the same point; null where the two cannot be compared. */
  ratio: number | null;
  atOneClock: boolean;
}

export interface NotAdoptedPoint extends Point {
  /** `outranked`: another candidate of its digest was better. `no-gain`: it was neither faster nor accepted. */
  reason: WhyNotAdopted;
}

/** What is followed, and under which conditions. */
interface Subject extends Pick<TimedFigure, "unit" | "better"> {
  /** `total`: the summed kernel time of a run. */
  kind: "kernel" | "total" | TimedFigure["kind"];
  /** It explains a result and decides nothing, as a step's idle share does. */
  isContext: boolean;
  conditions: Conditions;
  /** Only a whole program's figures depend on it. */
  cpu: string | null;
  /** Its latest name. */
  workload: string;
  /** What it was fused or split into. */
  became: string | null;
}

/** The measurements of one kernel or figure, oldest first, and how to judge one against another. */
export interface Track {
  subject: Subject;
  /** Their steps are not filled in. */
  adopted: Point[];
  notAdopted: NotAdoptedPoint[];
  between(earlier: number, later: number): Step;
}

/** One kernel or figure on one GPU and workload. A kernel's also has one set of profiler settings. */
export interface Course extends Subject {
  /** Its latest label. */
  kernel: string;
  /** Oldest first. */
  points: Point[];
  /** Candidates that were not adopted. */
  apart: NotAdoptedPoint[];
  /** The last point against the first. */
  overall: Step | null;
  /** The way that it has moved from first to last, where no single step shows that. */
  drift: "faster" | "slower" | null;
  /** The last point against the best, where that came after the first and its gain has since been lost. */
  setback: (Step & { since: Source }) | null;
}

/** Two ratios this near are one change, measured from two repeats of one build. */
const SAME_RATIO = 0.005;

export function sourceOf({ number, path, date }: MeasuredDigest, { variant, commit }: Build): Source {
  return { digest: number, page: path, date, variant, commit };
}

/** `kernel` is there for one kernel, and `launches` also for a group of them. */
export function pointOf(
  { number, path, date }: MeasuredDigest,
  { variant, commit, driver }: Build,
  {
    label,
    value,
    runs,
    launches,
    kernel,
  }: Pick<Point, "label" | "value" | "runs"> & { launches?: number; kernel?: StoredKernel | null },
): Point {
  return {
    digest: number,
    page: path,
    date,
    variant,
    commit,
    label,
    value,
    runs,
    driver: driver ?? null,
    launchNs: launches === undefined ? null : value,
    launches: launches ?? null,
    rates: kernel?.rates ?? null,
    class: kernel?.class ?? null,
    cause: kernel?.cause ?? null,
    step: null,
    word: null,
    ratio: null,
    atOneClock: false,
  };
}

export function withStep(point: Point, step: Step | null): Point {
  return step
    ? { ...point, step: step.verdict, word: step.word, ratio: step.ratio, atOneClock: step.atOneClock }
    : point;
}

export const isStep = ({ step }: Pick<Point, "step">): boolean => step === "faster" || step === "slower";

export const byDate = (a: Source, b: Source): number => naturalOrder(`${a.date} ${a.digest}`, `${b.date} ${b.digest}`);

/** Where one step makes the whole change, the two are given one figure. */
function overallOf(whole: Step, later: Point[]): Step {
  const [only, second] = later.filter(({ step }) => step === whole.verdict);
  const isOne = hasMoved(whole) && !second && Math.abs((only?.ratio ?? 0) / (whole.ratio ?? 1) - 1) < SAME_RATIO;
  return isOne ? { ...whole, ratio: only?.ratio ?? null } : whole;
}

/** Null if nothing was measured on or after the day `since`. */
export function courseOf({ subject, adopted, between, ...track }: Track, since: string): Course | null {
  const places = [...adopted.keys()].filter((at) => (adopted[at]?.date ?? "") >= since);
  const points = places.map((at) => withStep(adopted[at] as Point, at > 0 ? between(at - 1, at) : null));
  const notAdopted = track.notAdopted.filter(({ date }) => date >= since);
  const latest = points.at(-1) ?? notAdopted.at(-1);
  if (!latest) return null;
  const [first = 0, last = 0, later] = [places[0], places.at(-1), points.slice(1)];
  const overall = first < last ? overallOf(between(first, last), later) : null;
  const [best = first] = rankBy(places, (at) => (adopted[at]?.value ?? 0) * (subject.better === "higher" ? 1 : -1));
  const sinceBest =
    first < best && best < last && between(first, best).verdict === "faster" ? between(best, last) : null;
  const { digest, page, date, variant, commit } = adopted[best] ?? latest;
  const way = overall?.verdict;
  return {
    kernel: latest.label,
    ...subject,
    points,
    apart: notAdopted,
    overall,
    drift: (way === "faster" || way === "slower") && !later.some(({ step }) => step === way) ? way : null,
    setback: sinceBest?.verdict === "slower" ? { ...sinceBest, since: { digest, page, date, variant, commit } } : null,
  };
}
