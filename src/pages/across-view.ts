import { hasMoved } from "../compare/judge.js";
import { byDate, type Course, type Point } from "../history/course.js";
import { historyOf } from "../history/history.js";
import { measuredDigests } from "../records/history-file.js";
import type { DocRecord } from "../records/records.js";
import { shortOrNull } from "../study/history-measurements.js";
import { distinctBy, groupBy, rankBy } from "../support/collections.js";
import { type Capped, capped } from "./capped.js";
import { sizeOf, whereOf } from "./history-view.js";

/** The kernels of the digests that one digest sums up, under the conditions that most of them share. */
export interface Across extends Pick<Course, "conditions" | "workload"> {
  rows: Capped<
    Course & { cells: { digest: string; variant: string; reason: string | null; launchNs: number | null }[] }
  >;
  moreColumns: number;
  finding: AcrossFinding;
}

export interface AcrossFinding {
  workload: string;
  /** The kernel whose launches gained or lost most time, from its first point to its last. */
  lead: { kernel: string; verdict: string; ratio: number | null } | null;
  /** How many others are faster, and slower. */
  faster: number;
  slower: number;
  /** A kernel that is slower on another GPU or workload. */
  elsewhere: { kernel: string; workload: string; gpu: string | null } | null;
}

const MOST_ROWS = 12;
const MOST_COLUMNS = 6;

const columnOf = ({ date, digest, variant }: Point): string => `${date} ${digest} ${variant}`;
const shiftNs = ({ points }: Course): number => Math.abs((points[0]?.launchNs ?? 0) - (points.at(-1)?.launchNs ?? 0));

function findingOf(courses: Course[], rest: Course[], workload: string): AcrossFinding {
  const worse = rest.find(({ overall }) => overall?.verdict === "slower");
  const gpu = worse?.conditions.gpu === courses[0]?.conditions.gpu ? null : (worse?.conditions.gpu ?? null);
  const [lead, ...others] = rankBy(
    courses.filter(({ overall }) => overall && hasMoved(overall)),
    shiftNs,
  );
  const count = (verdict: string): number => others.filter(({ overall }) => overall?.verdict === verdict).length;
  return {
    workload,
    lead: lead?.overall
      ? { kernel: lead.kernel, verdict: lead.overall.verdict, ratio: shortOrNull(lead.overall.ratio) }
      : null,
    faster: count("faster"),
    slower: count("slower"),
    elsewhere: worse ? { kernel: worse.kernel, workload: worse.workload, gpu } : null,
  };
}

/** Null where no kernel was measured twice. */
export function acrossOf(records: DocRecord[]): Across | null {
  if (records.length === 0) return null;
  const { series } = historyOf(measuredDigests(records));
  const [courses, ...rest] = groupBy(
    series.filter((course) => sizeOf(course) > 1 && !course.became),
    whereOf,
  ).values();
  if (!courses) return null;
  const { conditions, workload } = courses[0];
  const everyPoint = ({ points, apart }: Course): (Point & { reason: string | null })[] => [
    ...points.map((point) => ({ ...point, reason: null })),
    ...apart,
  ];
  const all = distinctBy(courses.flatMap(everyPoint), columnOf).sort(byDate);
  const onLine = all.filter(({ reason }) => !reason);
  const columns = capped(all, MOST_COLUMNS, [...onLine.slice(0, 1), ...onLine.toReversed()]);
  const rows = courses.map((course) => ({
    ...course,
    cells: columns.rows.map((column) => ({
      digest: column.digest,
      variant: column.variant,
      reason: column.reason,
      launchNs: everyPoint(course).find((point) => columnOf(point) === columnOf(column))?.launchNs ?? null,
    })),
  }));
  return {
    conditions,
    workload,
    rows: capped(rows, MOST_ROWS),
    moreColumns: columns.more,
    finding: findingOf(courses, rest.flat(), workload),
  };
}
