import { familyOf } from "../identity/relation.js";
import { distinct, distinctBy, rankBy } from "../support/collections.js";
import { inOrderOfDate } from "./chronology.js";
import type { Course, Point, Step } from "./course.js";
import { figureTracksOf } from "./figure-tracks.js";
import { kernelHistoryOf } from "./kernel-tracks.js";
import { type MeasuredDigest, workloadsOf } from "./measurements.js";

/** A kernel or figure that is worse in a digest than where an earlier digest last adopted it. */
export interface Regression extends Step, Pick<Course, "kind" | "unit" | "workload"> {
  label: string;
  before: Point;
  after: Point;
}

/** Only a name's latest digests can hold its last measurement, so a large project need not be joined whole. */
const MOST_DIGESTS_A_NAME = 40;

/** Its kernels' and figures' names, each on each of its workloads. */
function placedNames(digest: MeasuredDigest): string[] {
  const { series, figures, pairs } = digest.measurements;
  const kernels = series.flatMap((one) => one.kernels.map(({ name }) => name));
  const paired = pairs.flatMap(({ baseline, candidate }) => [...baseline, ...candidate]);
  const names = distinct([...[...kernels, ...paired].map(familyOf), ...figures.map(({ name }) => name)]);
  return workloadsOf(digest).flatMap((workload) => names.map((name) => `${workload}\n${name}`));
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

/** What the adopted builds of the digests at `paths` have lost since earlier digests. The largest loss comes first. */
export function slowerThanAdopted(all: MeasuredDigest[], paths: string[]): Regression[] {
  const checked = all.filter(({ path }) => paths.includes(path));
  if (checked.length === 0) return [];
  const digests = relevantTo(checked, inOrderOfDate(all));
  const known = kernelHistoryOf(digests);
  const tracks = [...figureTracksOf(digests, known), ...known.tracks.flat()];
  const found = tracks.flatMap(({ subject: { kind, unit, workload, isContext }, adopted, between }) =>
    adopted.flatMap((after, at): Regression[] => {
      if (isContext || !paths.includes(after.page) || adopted[at + 1]?.page === after.page) return [];
      const last = adopted.findLastIndex(({ page }, earlier) => earlier < at && page !== after.page);
      const before = adopted[last];
      const step = before && between(last, at);
      return before && step?.verdict === "slower"
        ? [{ kind, unit, workload, label: after.label, ...step, before, after }]
        : [];
    }),
  );
  return rankBy(
    distinctBy(found, ({ kind, label, workload, after }) => [kind, label, workload, after.page].join("\n")),
    ({ ratio }) => Math.abs(Math.log(ratio ?? 1)),
  );
}
