// A gate that compared nothing must say so, or its silence reads as a pass.
import { inOrderOfDate } from "../history/chronology.js";
import { historyOf } from "../history/history.js";
import type { MeasuredDigest, StoredKernel, StoredSeries } from "../history/measurements.js";
import { statedKinship } from "../history/programs.js";
import { rankBy, sum } from "../support/collections.js";

type Measured = Pick<StoredSeries, "conditions" | "workload"> & { digest: string };

/** A digest that has an earlier one's kernels, but is on no line with any other digest. */
export interface Uncompared {
  own: Measured;
  earlier: Measured;
}

const MOST_RELATIVES = 40;
/** A branch that imports a whole archive is checked in its latest digests. */
const MOST_CHECKED = 50;

const adoptedIn = (digest: MeasuredDigest): { digest: MeasuredDigest; series: StoredSeries }[] =>
  digest.measurements.series.filter(({ apart }) => !apart).map((series) => ({ digest, series }));

/** The share of one series' time that is in kernels which the other has too. */
function shareIn(own: StoredSeries, other: StoredSeries, keyOf: (kernel: StoredKernel) => string): number {
  const known = new Set(other.kernels.map(keyOf));
  const timeOf = (kernels: StoredKernel[]): number => sum(kernels.map(({ totalNs }) => totalNs));
  return timeOf(own.kernels.filter((kernel) => known.has(keyOf(kernel)))) / timeOf(own.kernels);
}

/** Two GPUs or workloads that are both named leave no doubt. */
function mayMatch(a: StoredSeries, b: StoredSeries): boolean {
  const differ = (one = "", other = ""): boolean => one !== "" && other !== "" && one !== other;
  return !differ(a.workload, b.workload) && !differ(a.conditions.gpu, b.conditions.gpu);
}

function uncomparedOf(digest: MeasuredDigest, earlier: MeasuredDigest[]): Uncompared[] {
  // A baseline that reuses an earlier digest's runs measures nothing new.
  const before = earlier.flatMap(adoptedIn);
  const known = new Set(before.flatMap(({ series }) => series.runs));
  const isReused = ({ isBaseline, runs }: StoredSeries): boolean => isBaseline && runs.some((run) => known.has(run));
  const series = adoptedIn(digest).find((own) => !isReused(own.series))?.series;
  if (!series) return [];
  const relatives = before
    .filter((other) => statedKinship(digest, other.digest) !== "other" && mayMatch(series, other.series))
    .filter((other) => shareIn(series, other.series, ({ name }) => name) >= 0.5)
    .reverse();
  const isAlike = ({ series: other }: (typeof relatives)[number]): number =>
    Number(other.workload === series.workload && other.conditions.gpu === series.conditions.gpu);
  const [closest] = rankBy(relatives, (other) => shareIn(series, other.series, ({ name, grid }) => `${name} ${grid}`));
  if (!closest) return [];
  const likeliest = rankBy(relatives, isAlike).slice(0, MOST_RELATIVES);
  const courses = historyOf([...new Set(likeliest.map((other) => other.digest)), digest]).series;
  const pagesOf = ({ points }: (typeof courses)[number]): Set<string> => new Set(points.map(({ page }) => page));
  if (courses.map(pagesOf).some((pages) => pages.has(digest.path) && pages.size > 1)) return [];
  const measured = ({ number }: MeasuredDigest, { conditions, workload }: StoredSeries): Measured => ({
    digest: number,
    conditions,
    workload,
  });
  return [{ own: measured(digest, series), earlier: measured(closest.digest, closest.series) }];
}

export function uncompared(all: MeasuredDigest[], paths: string[]): Uncompared[] {
  const ordered = inOrderOfDate(all);
  const checked = ordered.filter(({ path }) => paths.includes(path)).slice(-MOST_CHECKED);
  return checked.flatMap((digest) => uncomparedOf(digest, ordered.slice(0, ordered.indexOf(digest))));
}
