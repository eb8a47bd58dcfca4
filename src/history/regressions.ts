import { familyOf } from "../identity/relation.js";
import { distinct, distinctBy, rankBy } from "../support/collections.js";
import { fold } from "../support/text.js";
import { inOrderOfDate } from "./chronology.js";
import type { Course, Point, Step } from "./course.js";
import { figureTracksOf } from "./figure-tracks.js";
import { kernelHistoryOf } from "./kernel-tracks.js";
import { hasStepTime, type MeasuredDigest, workloadsOf } from "./measurements.js";
import { totalsOf, totalTracksOf } from "./total-tracks.js";
import { type Uncompared, uncomparedFigures, uncomparedSeries, uncomparedTotals } from "./uncompared.js";

/** A kernel or figure that is or may be worse in a digest than where an earlier digest last adopted it. */
export interface Regression extends Step, Pick<Course, "kind" | "unit" | "workload"> {
  label: string;
  before: Point;
  after: Point;
  /** It is against the first measurement, since no single step shows the loss. That fails no gate. */
  isDrift?: boolean;
}

/** Only a name's latest digests can hold its last measurement, so a large project need not be joined whole. */
const MOST_DIGESTS_A_NAME = 40;

/** Its kernels' and figures' names, alone and on each of its workloads. */
function placedNames(digest: MeasuredDigest): string[] {
  const { series, figures, pairs } = digest.measurements;
  const kernels = series.flatMap((one) => one.kernels.map(({ name }) => name));
  const paired = pairs.flatMap(({ baseline, candidate }) => [...baseline, ...candidate]);
  const names = distinct([...[...kernels, ...paired].map(familyOf), ...figures.map(({ name }) => fold(name))]);
  return [...names, ...workloadsOf(digest).flatMap((workload) => names.map((name) => `${workload}\n${name}`))];
}

function relevantTo(checked: MeasuredDigest[], all: MeasuredDigest[]): MeasuredDigest[] {
  const counts = new Map<string, number>();
  return all
    .toReversed()
    .filter((digest) => {
      const isChecked = checked.includes(digest);
      if (isChecked) for (const name of placedNames(digest)) counts.set(name, 0);
      const sought = placedNames(digest).filter(
        (name) => (counts.get(name) ?? MOST_DIGESTS_A_NAME) < MOST_DIGESTS_A_NAME,
      );
      for (const name of sought) counts.set(name, (counts.get(name) ?? 0) + 1);
      return isChecked || sought.length > 0 || checked.some(({ continues }) => continues.includes(digest.path));
    })
    .reverse();
}

/** How some digests stand to what earlier ones last adopted. */
export interface Review {
  /** The largest loss comes first. */
  regressions: Regression[];
  uncompared: Uncompared[];
  /** Anything at all was judged against an earlier digest. */
  isJudged: boolean;
}

function withoutVerdict({ kind, label, unit, workload, before, after }: Regression): Uncompared {
  const sideOf = ({ digest, value }: Point): Uncompared["own"] => ({ digest, workload, value, unit });
  const reason = kind === "kernel" ? "launches" : "runs";
  return { reason, label, own: sideOf(after), earlier: sideOf(before), differences: [], failsGate: false };
}

/** Holds the adopted builds of the digests at `paths` to earlier digests. */
export function reviewOf(all: MeasuredDigest[], paths: string[]): Review {
  const checked = new Map(all.filter(({ path }) => paths.includes(path)).map((digest) => [digest.path, digest]));
  const own = [...checked.values()];
  const digests = relevantTo(own, inOrderOfDate(all));
  const known = kernelHistoryOf(digests);
  const [figures, totals] = [figureTracksOf(digests, known), totalsOf(known)];
  const tracks = [...figures, ...totalTracksOf(totals, known.links), ...known.tracks.flat()];
  const steps = tracks.flatMap(({ subject: { kind, unit, workload, isContext }, adopted, between }) =>
    adopted.flatMap((after, at): Regression[] => {
      if (isContext || !checked.has(after.page) || adopted[at + 1]?.page === after.page) return [];
      const last = adopted.findLastIndex(({ page }, earlier) => earlier < at && page !== after.page);
      if (last < 0) return [];
      const since = (from: number): Regression => ({
        ...{ kind, unit, workload, label: after.label, before: adopted[from] as Point, after },
        ...between(from, at),
      });
      const [step, whole] = [since(last), last > 0 && since(0)];
      const isDrift =
        whole &&
        whole.verdict === "slower" &&
        step.verdict !== "slower" &&
        step.doubt !== "loss" &&
        adopted.slice(0, at).every((_, from) => between(from, from + 1).verdict !== "slower");
      return isDrift ? [step, { ...whole, isDrift }] : [step];
    }),
  );
  const once = (some: Regression[]): Regression[] =>
    distinctBy(some, ({ kind, label, workload, after }) => [kind, label, workload, after.page].join("\n"));
  // As in a comparison, a step time decides for the kernels in it that have no verdict.
  const open = steps.filter(
    ({ kind, after, workload }) =>
      kind !== "kernel" || !hasStepTime(checked.get(after.page) as MeasuredDigest, workload),
  );
  const isBlocked = ({ kind, ratio }: Regression): boolean => kind === "kernel" && ratio === null;
  const losses = [
    ...steps.filter(({ verdict }) => verdict === "slower"),
    ...open.filter(({ doubt }) => doubt === "loss"),
  ];
  return {
    regressions: rankBy(once(losses), ({ ratio }) => Math.abs(Math.log(ratio ?? 1))),
    uncompared: [
      ...uncomparedFigures(own, digests, figures, known),
      ...uncomparedTotals(own, totals, known),
      ...uncomparedSeries(own, known),
      ...once(open.filter((step) => isBlocked(step) || (step.kind !== "kernel" && step.doubt === "runs"))).map(
        withoutVerdict,
      ),
    ],
    isJudged: steps.some((step) => !isBlocked(step)),
  };
}
