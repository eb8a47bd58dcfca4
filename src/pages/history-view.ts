import { hasMoved } from "../compare/judge.js";
import { operationRate } from "../diagnose/rates.js";
import type { NumberType } from "../gpu/architectures.js";
import { type Course, isStep, type NotAdoptedPoint, type Point, type Source } from "../history/course.js";
import type { History } from "../history/history.js";
import type { Regression } from "../history/regressions.js";
import type { Side, Uncompared } from "../history/uncompared.js";
import { type Figure, figureOf } from "../model/figure.js";
import type { Config } from "../project/config.js";
import { hrefFrom } from "../records/record-link.js";
import { distinct, groupBy, type NonEmpty, rankBy } from "../support/collections.js";
import { type Capped, capped, mapRows } from "./capped.js";
import { type AdviceLists, adviceLists } from "./history-advice-view.js";

export type Linked<T> = T & { href: string | null; shortCommit: string | null; commitUrl: string | null };

/** `label`, `launches` and `driver` are null where they never changed. */
export interface PointView extends Linked<Omit<Point, "label">> {
  label: string | null;
  figure: Figure;
  isStep: boolean;
  /** Its work may differ from that of the point before. */
  isUncompared: boolean;
  operationRate: Figure | null;
  byteRate: Figure | null;
}

export interface CourseView extends Omit<Course, "points" | "apart" | "setback"> {
  first: PointView | null;
  last: PointView | null;
  points: Capped<PointView>;
  notAdopted: Capped<PointView & Pick<NotAdoptedPoint, "reason">>;
  /** The latest point that is a step. */
  lastStep: PointView | null;
  setback: (Omit<NonNullable<Course["setback"]>, "since"> & { since: Linked<Source> }) | null;
  /** The change from first to last is more than one row of the table. */
  isLong: boolean;
  isKernel: boolean;
  /** Another program has a kernel or figure of its name under the same conditions. */
  hasNamesake: boolean;
  /** Some point is of several kernels. */
  hasGroups: boolean;
  /** The first point's kernels, where they are several and the last is one. */
  fusedFrom: string | null;
}

/** The courses that were measured more than once, for each GPU, settings and workload. */
type Overview = Capped<{ where: CourseView; courses: Capped<CourseView> }>;

/** The main kernels or figures, each with its longest course first. */
type Details = Capped<{ label: string; chart: string | null; main: CourseView; others: Capped<CourseView> }>;

export interface HistoryView extends AdviceLists {
  /** The kernel or figure that was asked for, and the first day. */
  kernel: string | null;
  since: string | null;
  overview: Overview;
  figureOverview: Overview;
  /** What has drifted or become slower, wherever it is listed. */
  alerts: Capped<CourseView>;
  kernels: Details;
  figures: Details;
  /** Every course of what was asked for. */
  asked: CourseView[];
  hasKernels: boolean;
  isEmpty: boolean;
  /** Digests whose pages are too old to hold what history needs. */
  unbuilt: number;
}

export interface ViewOptions {
  config: Config;
  /** False on a terminal, where a page's address is of no use. */
  isPage: boolean;
  kernel?: string | undefined;
  since?: string | undefined;
  unbuilt?: number;
  /** Draws the course, and gives the chart's address. */
  chartOf?(course: Course): string | null;
}

/** Rows or entries of each list. `history NAME` prints all of one kernel's or figure's. */
const MOST = {
  groups: 6,
  courses: 15,
  advice: 12,
  kernels: 8,
  figures: 4,
  others: 3,
  points: 12,
  notAdopted: 5,
  alerts: 8,
};
const COMMIT_DIGITS = 12;

export const sizeOf = ({ points, apart }: Course): number => points.length + apart.length;
export const whereOf = ({ conditions, cpu, workload }: Course): string => JSON.stringify([conditions, cpu, workload]);
const isAlarming = ({ drift, overall, setback, isContext }: Course): boolean =>
  !isContext && (drift !== null || setback !== null || overall?.verdict === "slower");

export function historyView({ series, figures, advice }: History, options: ViewOptions): HistoryView {
  const { config, isPage, kernel = null, since = null, unbuilt = 0, chartOf } = options;
  const cap = <T>(items: T[], list: keyof typeof MOST, first: T[] = []): Capped<T> =>
    capped(items, kernel === null ? MOST[list] : items.length, first);
  const linked = <T extends Source>(source: T): Linked<T> => ({
    ...source,
    href: isPage ? hrefFrom(config.research, source.page) : null,
    shortCommit: source.commit?.slice(0, COMMIT_DIGITS) ?? null,
    commitUrl: isPage && config.repository && source.commit ? `${config.repository}/commit/${source.commit}` : null,
  });
  const all = [...figures, ...series];
  const placeOf = (course: Course): string => course.kernel + whereOf(course);
  const namesakes = groupBy(all, placeOf);
  const courseView = (course: Course): CourseView => {
    const { points, apart: notAdopted, setback, unit } = course;
    const varies = (field: "label" | "launches" | "driver"): boolean =>
      distinct(points.flatMap((point) => point[field]?.toString() ?? [])).length > 1;
    const [isRenamed, hasCounts, hasDrivers] = [varies("label"), varies("launches"), varies("driver")];
    const view = (point: Point): PointView => {
      const { arithmetic = null, operationsPerSecond, bytesPerSecond } = point.rates ?? {};
      return {
        ...linked(point),
        label: isRenamed ? point.label : null,
        launches: hasCounts ? point.launches : null,
        driver: hasDrivers ? point.driver : null,
        figure: figureOf(point.value, unit),
        isStep: isStep(point),
        isUncompared: point.step === "inconclusive" && point.ratio === null,
        operationRate: operationsPerSecond ? operationRate(operationsPerSecond, arithmetic as NumberType | null) : null,
        byteRate: bytesPerSecond ? { value: bytesPerSecond, kind: "byteRate" } : null,
      };
    };
    const steps = points.filter(isStep);
    const [first, last, lastStep] = [points[0], points.at(-1), steps.at(-1)].map((point) => point && view(point));
    const telling = [...points.slice(0, 1), ...points.slice(-1), ...steps.toReversed(), ...points.toReversed()];
    return {
      ...course,
      ...{ first: first ?? null, last: last ?? null, lastStep: lastStep ?? null },
      setback: setback && { ...setback, since: linked(setback.since) },
      points: mapRows(cap(points, "points", distinct(telling)), view),
      notAdopted: mapRows(cap(notAdopted, "notAdopted", notAdopted.toReversed()), (point) => ({
        ...view(point),
        reason: point.reason,
      })),
      isLong: points.length > 2,
      hasNamesake: (namesakes.get(placeOf(course))?.length ?? 0) > 1,
      isKernel: course.kind === "kernel",
      hasGroups: course.kind === "kernel" && points.some((point) => point.class === null),
      fusedFrom: points[0]?.class === null && points.at(-1)?.class ? points[0].label : null,
    };
  };
  const followed = (all: Course[]): Course[] =>
    all.filter(({ points, became }) => kernel === null && points.length > 1 && !became);
  const hasNews = (course: Course): boolean => isAlarming(course) || hasMoved(course.overall ?? { verdict: "" });
  const newsFirst = (groups: Iterable<NonEmpty<Course>>): NonEmpty<Course>[] =>
    rankBy([...groups], (courses) => Number(courses.some(hasNews)));
  const overviewOf = (all: Course[]): Overview =>
    mapRows(cap(newsFirst(groupBy(followed(all), whereOf).values()), "groups"), (courses) => ({
      where: { ...courseView(courses[0]), hasNamesake: false },
      courses: mapRows(
        cap(courses, "courses", [...courses.filter(isAlarming), ...courses.filter(hasNews)]),
        courseView,
      ),
    }));
  const detailsOf = (all: Course[], list: "kernels" | "figures"): Details => {
    const shown = all.filter((course) => kernel === null && sizeOf(course) > 1 && !course.became);
    return mapRows(cap(newsFirst(groupBy(shown, (course) => course.kernel).values()), list), (courses) => {
      const [main = courses[0], ...others] = rankBy(courses, ({ points }) => points.length);
      const chart = chartOf?.(main) ?? null;
      return { label: main.kernel, chart, main: courseView(main), others: mapRows(cap(others, "others"), courseView) };
    });
  };
  return {
    ...{ kernel, since, unbuilt },
    overview: overviewOf(series),
    figureOverview: overviewOf(figures),
    alerts: mapRows(cap(followed(all).filter(isAlarming), "alerts"), courseView),
    ...adviceLists(advice, (list) => cap(list, "advice"), linked),
    kernels: detailsOf(series, "kernels"),
    figures: detailsOf(figures, "figures"),
    asked: kernel === null ? [] : rankBy(all, ({ points }) => points.length).map(courseView),
    hasKernels: series.length > 0,
    isEmpty: kernel === null ? all.every((course) => sizeOf(course) < 2) : all.length === 0,
  };
}

/** What the `regression` phrase words. */
export interface RegressionView extends Regression {
  was: Figure;
  now: Figure;
}

export function regressionView(regression: Regression): RegressionView {
  const { before, after, unit } = regression;
  return { ...regression, was: figureOf(before.value, unit), now: figureOf(after.value, unit) };
}

/** What the `uncompared` phrase words. */
export interface UncomparedView extends Uncompared {
  was: Figure | null;
  now: Figure | null;
}

export function uncomparedView(uncompared: Uncompared): UncomparedView {
  const figure = ({ value, unit = null }: Side): Figure | null => (value === undefined ? null : figureOf(value, unit));
  return { ...uncompared, was: figure(uncompared.earlier), now: figure(uncompared.own) };
}
