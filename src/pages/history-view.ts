import { hasMoved } from "../compare/judge.js";
import { isFusion } from "../diagnose/fusion.js";
import type { Advice } from "../history/advice.js";
import type { Course, NotAdoptedPoint, Point, Source } from "../history/course.js";
import type { History } from "../history/history.js";
import type { Config } from "../project/config.js";
import { hrefFrom } from "../records/record-link.js";
import { distinct, groupBy, type NonEmpty, rankBy } from "../support/collections.js";
import { type Capped, capped } from "./capped.js";

type Linked<T> = T & { href: string | null; commitUrl: string | null };

export interface CourseView extends Omit<Course, "points" | "apart"> {
  first: Linked<Point> | null;
  last: Linked<Point> | null;
  /** `label` is null where the kernel had one label throughout. */
  points: Capped<Linked<Omit<Point, "label">> & { label: string | null }>;
  apart: Capped<Linked<NotAdoptedPoint>>;
  /** The latest point that is a step. */
  lastStep: Linked<Point> | null;
}

type AdviceView = Linked<Omit<Advice, "outcome">> & {
  isFusion: boolean;
  outcome: Linked<NonNullable<Advice["outcome"]>> | null;
};

export interface HistoryView {
  /** The kernel that was asked for, and the first day. */
  kernel: string | null;
  since: string | null;
  /** For each GPU, settings and workload, the kernels that were measured more than once. */
  overview: Capped<{ where: CourseView; courses: Capped<CourseView> }>;
  /** The kernels that have drifted or become slower, wherever they are listed. */
  alerts: Capped<CourseView>;
  backlog: Capped<AdviceView>;
  tried: Capped<AdviceView>;
  unproven: Capped<AdviceView>;
  /** The main kernels, each with its longest course first. */
  kernels: Capped<{ label: string; chart: string | null; main: CourseView; others: Capped<CourseView> }>;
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

/** Rows or entries of each list. `history KERNEL` prints all of one kernel's. */
const MOST = { groups: 6, courses: 15, advice: 12, kernels: 8, others: 3, points: 12, apart: 5, alerts: 8 };

export const sizeOf = ({ points, apart }: Course): number => points.length + apart.length;
export const whereOf = ({ conditions, workload }: Course): string => JSON.stringify([conditions, workload]);
const isStep = ({ step }: Point): boolean => hasMoved({ verdict: step ?? "" });

export function historyView({ series, advice }: History, options: ViewOptions): HistoryView {
  const { config, isPage, kernel = null, since = null, unbuilt = 0, chartOf } = options;
  const cap = <T>(items: T[], list: keyof typeof MOST, first: T[] = []): Capped<T> =>
    capped(items, kernel === null ? MOST[list] : items.length, first);
  const mapped = <T, U>({ rows, more }: Capped<T>, view: (row: T) => U): Capped<U> => ({ rows: rows.map(view), more });
  const linked = <T extends Source>(source: T): Linked<T> => ({
    ...source,
    href: isPage ? hrefFrom(config.research, source.page) : null,
    commitUrl: isPage && config.repository && source.commit ? `${config.repository}/commit/${source.commit}` : null,
  });
  const courseView = (course: Course): CourseView => {
    const { points, apart } = course;
    const [first, last, steps] = [points[0], points.at(-1), points.filter(isStep)];
    const isRenamed = distinct(points.map(({ label }) => label)).length > 1;
    const telling = [...points.slice(0, 1), ...points.slice(-1), ...steps.toReversed(), ...points.toReversed()];
    const [lastStep] = steps.slice(-1);
    return {
      ...course,
      first: first ? linked(first) : null,
      last: last ? linked(last) : null,
      lastStep: lastStep ? linked(lastStep) : null,
      points: mapped(cap(points, "points", distinct(telling)), (point) => ({
        ...linked(point),
        label: isRenamed ? point.label : null,
      })),
      apart: mapped(cap(apart, "apart", apart.toReversed()), linked),
    };
  };
  const adviceIn = (isListed: (entry: Advice) => boolean): Capped<AdviceView> =>
    mapped(cap(advice.filter(isListed), "advice"), (entry) => ({
      ...linked(entry),
      isFusion: isFusion(entry.id),
      outcome: entry.outcome && linked(entry.outcome),
    }));
  const isTried = ({ state, outcome }: Advice): boolean => state === "tried" || (state === "open" && outcome !== null);

  const followed = series.filter(({ points, became }) => kernel === null && points.length > 1 && !became);
  const shown = series.filter((course) => kernel !== null || (sizeOf(course) > 1 && !course.became));
  const byKernel = [...groupBy(shown, (course) => course.kernel).values()];
  const hasNews = ({ overall }: Course): boolean => overall !== null && hasMoved(overall);
  const kernelView = (courses: NonEmpty<Course>): HistoryView["kernels"]["rows"][number] => {
    const [main = courses[0], ...others] = rankBy(courses, ({ points }) => points.length);
    return {
      label: main.kernel,
      chart: chartOf?.(main) ?? null,
      main: courseView(main),
      others: mapped(cap(others, "others"), courseView),
    };
  };
  return {
    ...{ kernel, since, unbuilt },
    overview: mapped(cap([...groupBy(followed, whereOf).values()], "groups"), (courses) => ({
      where: courseView(courses[0]),
      courses: mapped(cap(courses, "courses", courses.filter(hasNews)), courseView),
    })),
    alerts: mapped(
      cap(
        followed.filter(({ drift, overall }) => drift || overall?.verdict === "slower"),
        "alerts",
      ),
      courseView,
    ),
    backlog: adviceIn(({ state }) => state === "open"),
    tried: adviceIn(isTried),
    unproven: adviceIn(({ state }) => state === "changed" || state === "gone"),
    kernels: mapped(cap(byKernel, "kernels"), kernelView),
  };
}
