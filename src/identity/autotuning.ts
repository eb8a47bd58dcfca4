import { product } from "../model/kernel.js";
import { distinct, groupBy, present, rankBy } from "../support/collections.js";
import { type Burst, Bursts } from "./bursts.js";
import { isBare, parseName } from "./parse-name.js";

/** Where no flushes show, it takes this many builds of one kernel to suggest a search. */
const LEAST_BUILDS = 3;
/** A tuner's own clock may rank near ties differently from the profiler. */
const NEAR_BEST = 1.1;

/** A name with its grid, block, registers and shared memory. */
export interface Configuration {
  name: string;
  grid: number[] | null;
  /** Equal for configurations that differ only in their grid, as the levels of a pyramid do. */
  compiledAs: string;
  meanNs: number | null;
}

/** One search for a kernel's fastest configuration. */
export interface Tuning {
  name: string;
  /** Places in the launch order. Everything from `start` up to `end` is a trial or a cache flush. */
  start: number;
  end: number;
  /** Places in `configurations`: those tried. */
  tried: number[];
  /** The program then ran the winner. Otherwise the capture may end in the search, or it may be a benchmark. */
  isSettled: boolean;
}

/** Inductor times its templates under these names, beside the library's kernel, and renames the one that it keeps. */
const TEMPLATE_TRIAL = /^triton_(?:b?mm|mm_plus_mm|convolution(?:\dd)?|flex_(?:attention|decoding)\w*)$/;

const buildsIn = (some: readonly Configuration[]): number => new Set(some.map(({ compiledAs }) => compiledAs)).size;

/** One build whose time grows with its grid is given larger problems. A tuner's trials all do the same work. */
function areProblemSizes(tried: Configuration[]): boolean {
  const sized = tried.map(({ grid, meanNs }) => ({ blocks: product(grid) ?? 0, ns: meanNs ?? 0 }));
  const [largest, second] = rankBy(sized, ({ blocks }) => blocks);
  if (!largest || !second || buildsIn(tried) > 1) return false;
  return largest.ns / second.ns > Math.sqrt(largest.blocks / second.blocks) * NEAR_BEST;
}

function isFastest({ meanNs }: Configuration, among: Configuration[]): boolean {
  return among.every((other) => (meanNs ?? Number.NaN) <= (other.meanNs ?? Number.NaN) * NEAR_BEST);
}

class TuningFinder {
  constructor(
    private readonly bursts: Bursts,
    private readonly configurations: readonly Configuration[],
    private readonly launches: number,
  ) {}

  all(): Tuning[] {
    const tunings: Tuning[] = [];
    for (let start = 0; start < this.launches; ) {
      // A fill before a search is the program's own.
      while (this.bursts.isFillAt(start)) start++;
      const first = this.bursts.from(start);
      if (!first.isTimed) {
        start = first.end;
        continue;
      }
      const trials = this.trialsFrom(first);
      const tuning = this.templateSearch(first) ?? this.settledSearch(trials) ?? this.openSearch(trials);
      if (tuning) tunings.push(tuning);
      start = tuning?.isSettled ? tuning.end : Math.max(tuning?.end ?? 0, (trials.at(-1) as Burst).timedEnd);
    }
    return tunings;
  }

  private nameOf({ configuration }: Burst): string {
    return this.configurations[configuration]?.name ?? "";
  }

  private configurationsOf(bursts: Burst[]): Configuration[] {
    return present(bursts.map(({ configuration }) => this.configurations[configuration]));
  }

  private tuning(trials: Burst[], end: number, isSettled: boolean): Tuning {
    const [first, last] = [trials[0], trials.at(-1)] as [Burst, Burst];
    const tried = distinct(trials.map(({ configuration }) => configuration));
    return { name: this.nameOf(last), start: first.start, end, tried, isSettled };
  }

  /** The timed bursts of one kernel in turn, until a configuration comes again. */
  private trialsFrom(first: Burst): Burst[] {
    const trials = new Map<number, Burst>();
    for (let burst = first; burst.isTimed; burst = this.bursts.from(burst.timedEnd)) {
      if (this.nameOf(burst) !== this.nameOf(first) || trials.has(burst.configuration)) break;
      trials.set(burst.configuration, burst);
    }
    return [...trials.values()];
  }

  /** Inductor times the library's kernel, and then each of its templates. */
  private templateSearch(first: Burst): Tuning | undefined {
    const isTemplate = (burst: Burst): boolean => this.bursts.showsFlushes && TEMPLATE_TRIAL.test(this.nameOf(burst));
    const trials = [first];
    let next = this.bursts.from(first.timedEnd);
    for (; next.isTimed && isTemplate(next); next = this.bursts.from(next.timedEnd)) trials.push(next);
    if (trials.every(({ configuration }) => configuration === first.configuration)) return undefined;
    const isCutOff = next.configuration < 0 || (isTemplate(next) && this.isLast(next));
    return this.tuning(trials, isCutOff ? this.launches : next.start, !isCutOff);
  }

  private isLast({ end }: Burst): boolean {
    return this.bursts.from(end).configuration < 0;
  }

  /** The trials are followed by one of them again. Without flushes, that must be the fastest of several builds. */
  private settledSearch(trials: Burst[]): Tuning | undefined {
    const [last, tried] = [trials.at(-1) as Burst, this.configurationsOf(trials)];
    if (trials.length < 2 || areProblemSizes(tried)) return undefined;
    const next = this.bursts.from(last.timedEnd);
    const chosen = tried[trials.findIndex(({ configuration }) => configuration === next.configuration)];
    // A benchmark that goes round again returns to its first configuration, and then to its second.
    if (chosen && next.isTimed && this.bursts.from(next.end).configuration === trials[1]?.configuration)
      return undefined;
    // Every trial has as many timed series. More are the program's own timing of its winner, and fewer are cut off.
    const [series, usualSeries] = [last.seriesEnds.length, (trials.at(-2) as Burst).seriesEnds.length];
    if (series > usualSeries && buildsIn(tried) > 1 && isFastest(tried.at(-1) as Configuration, tried))
      return this.tuning(trials, last.seriesEnds[usualSeries - 1] as number, true);
    if (!chosen || (series < usualSeries && this.isLast(last))) return undefined;
    if (!this.bursts.showsFlushes && !(isFastest(chosen, tried) && buildsIn(tried) >= LEAST_BUILDS)) return undefined;
    let end = last.timedEnd;
    while (this.bursts.isFlushAt(end)) end++;
    return this.tuning(trials, end, true);
  }

  /** The capture ends in the trials, or the last is the fastest, and so its launches may run on into the program's. */
  private openSearch(timed: Burst[]): Tuning | undefined {
    const last = timed.at(-1) as Burst;
    const next = this.bursts.from(last.timedEnd);
    const isCutInNext =
      !next.isTimed &&
      this.nameOf(next) === this.nameOf(last) &&
      timed.every(({ configuration }) => configuration !== next.configuration) &&
      this.isLast(next);
    const trials = isCutInNext ? [...timed, next] : timed;
    const tried = this.configurationsOf(trials);
    // People time a C++ kernel's block sizes in turn themselves. Triton's names are bare.
    const isLikeSearch = this.bursts.showsFlushes
      ? buildsIn(tried) > 1
      : buildsIn(tried) >= LEAST_BUILDS && isBare(parseName(this.nameOf(last)));
    if (!isLikeSearch) return undefined;
    if (isCutInNext || this.isLast(last)) return this.tuning(trials, this.launches, false);
    return isFastest(tried.at(-1) as Configuration, tried) ? this.tuning(trials, last.start, false) : undefined;
  }
}

/**
 * Finds autotuning: several configurations of one kernel in turn, each several times after a cache flush, and then one
 * of them again. `order` has a place in `configurations` for each launch.
 */
export function findTunings(order: ArrayLike<number>, configurations: readonly Configuration[]): Tuning[] {
  const isEachLaunchedOnce = order.length === configurations.length;
  if (isEachLaunchedOnce) return [];
  const names = configurations.map(({ name }) => name);
  const bursts = new Bursts(order, names);
  const byName = [...groupBy(configurations, ({ name }) => name).values()];
  if (!bursts.showsFlushes && byName.every((same) => buildsIn(same) < LEAST_BUILDS)) return [];
  return new TuningFinder(bursts, configurations, order.length).all();
}
