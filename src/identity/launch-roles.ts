import { groupBy, present, rankBy } from "../support/collections.js";

/** Triton times each configuration five times, each after a cache flush, before it decides how often to go on. */
const LEAST_FLUSHED = 3;
const LEAST_UNFLUSHED = 5;
const LEAST_BUILDS = 3;
/** A tuner's own clock may rank near ties differently from the profiler. */
const NEAR_BEST = 1.1;

/** A name with its grid, block, registers and shared memory. */
export interface Configuration {
  name: string;
  grid: readonly number[] | null;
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
  /** The one that the program then ran. Null where none follows: the capture ends in the search, or it is a benchmark. */
  chosen: number | null;
}

/** Triton and Inductor flush the cache by zeroing a buffer of integers. Inductor also holds the GPU up with a spin. */
const FLUSH = /FillFunctor(?:<(?:int|signed char)>|I[ia]E)|spin_kernel|^vectorized_elementwise_kernel$/;
/** With `reset_to_zero`, Triton also clears the outputs before each trial. */
const FILL = /FillFunctor/;
/** Inductor times its templates under these names, beside the library's kernel, and renames the one that it keeps. */
const TEMPLATE_TRIAL = /^triton_(?:b?mm|mm_plus_mm|convolution(?:\dd)?|flex_(?:attention|decoding)\w*)$/;

const buildsIn = (some: readonly Configuration[]): number => new Set(some.map(({ compiledAs }) => compiledAs)).size;

/** One build whose time grows with its grid is given larger problems. A tuner's trials all do the same work. */
function areProblemSizes(tried: Configuration[]): boolean {
  const sized = tried.map(({ grid, meanNs }) => ({ blocks: grid?.reduce((a, b) => a * b) ?? 0, ns: meanNs ?? 0 }));
  const [largest, second] = rankBy(sized, ({ blocks }) => blocks);
  if (!largest || !second || buildsIn(tried) > 1) return false;
  return largest.ns / second.ns > Math.sqrt(largest.blocks / second.blocks) * NEAR_BEST;
}

/** Launches of one configuration in a row, with any flushes between them. */
interface Burst {
  configuration: number;
  /** How many of them a tuner may have timed, and where the last of those ends. */
  timed: number;
  timedEnd: number;
  end: number;
}

/**
 * Finds autotuning: several configurations of one kernel in turn, each several times after a cache flush, and then one
 * of them again. A filter by kernel name hides the flushes; then it takes three builds of the kernel, and a return
 * to the fastest.
 *
 * `order` has a place in `configurations` for each launch.
 */
export function findTunings(order: ArrayLike<number>, configurations: readonly Configuration[]): Tuning[] {
  const flushes = configurations.map(({ name }) => FLUSH.test(name));
  const showsFlushes = flushes.includes(true);
  const byName = [...groupBy(configurations, ({ name }) => name).values()];
  if (!showsFlushes && byName.every((same) => buildsIn(same) < LEAST_BUILDS)) return [];
  const all = (tried: number[]): Configuration[] => present(tried.map((number) => configurations[number]));
  const fills = configurations.map(({ name }) => showsFlushes && FILL.test(name));
  const templates = configurations.map(({ name }) => showsFlushes && TEMPLATE_TRIAL.test(name));
  const flushAt = (at: number): boolean => flushes[order[at] as number] === true;
  const nameOf = ({ configuration }: Burst): string | undefined => configurations[configuration]?.name;
  const isTimed = ({ timed }: Burst): boolean => timed >= (showsFlushes ? LEAST_FLUSHED : LEAST_UNFLUSHED);

  function burstAt(start: number): Burst {
    const burst = { configuration: -1, timed: 0, timedEnd: start, end: order.length };
    for (let at = start, previous = start, flushedAt = -1; at < order.length; at++) {
      if (flushAt(at)) flushedAt = at;
      if (flushedAt === at || fills[order[at] as number]) continue;
      if (burst.configuration >= 0 && order[at] !== burst.configuration) break;
      burst.configuration = order[at] as number;
      const isFlushed = flushedAt >= previous;
      burst.end = previous = at + 1;
      if (showsFlushes && !isFlushed) continue;
      burst.timed++;
      burst.timedEnd = at + 1;
    }
    return burst;
  }

  function isChoice(tried: number[], next: Burst): boolean {
    if (tried.length < 2 || !tried.includes(next.configuration) || areProblemSizes(all(tried))) return false;
    // A benchmark that goes round again returns to its first configuration, and then to its second.
    if (isTimed(next) && burstAt(next.end).configuration === tried[1]) return false;
    const chosenNs = configurations[next.configuration]?.meanNs ?? Number.NaN;
    const isFastest = all(tried).every(({ meanNs }) => chosenNs <= (meanNs ?? Number.NaN) * NEAR_BEST);
    return showsFlushes || (isFastest && buildsIn(all(tried)) >= LEAST_BUILDS);
  }

  /** Inductor times the library's kernel, and then each of its templates. */
  function templateSearch(start: number, first: Burst): Tuning | undefined {
    const tried = new Set([first.configuration]);
    let [last, next] = [first, burstAt(first.timedEnd)];
    for (; isTimed(next) && templates[next.configuration]; next = burstAt(last.timedEnd)) {
      tried.add(next.configuration);
      last = next;
    }
    if (!templates[last.configuration] || tried.size < 2) return undefined;
    const chosen = next.configuration < 0 ? null : next.configuration;
    return { name: nameOf(last) ?? "", start, end: last.timedEnd, tried: [...tried], chosen };
  }

  const tunings: Tuning[] = [];
  for (let start = 0; start < order.length; ) {
    // A fill before a search is the program's own.
    while (fills[order[start] as number] && !flushAt(start)) start++;
    let [burst, end] = [burstAt(start), start];
    const search = isTimed(burst) && showsFlushes && templateSearch(start, burst);
    if (search) {
      tunings.push(search);
      start = search.end;
      continue;
    }
    const [name, tried] = [nameOf(burst), [] as number[]];
    while (isTimed(burst) && nameOf(burst) === name && !tried.includes(burst.configuration)) {
      tried.push(burst.configuration);
      end = burst.timedEnd;
      burst = burstAt(end);
    }
    if (name !== undefined && isChoice(tried, burst)) {
      while (flushAt(end)) end++;
      tunings.push({ name, start, end, tried, chosen: burst.configuration });
      start = end + 1;
      continue;
    }
    if (name !== undefined && showsFlushes && buildsIn(all(tried)) > 1)
      tunings.push({ name, start, end, tried, chosen: null });
    start = tried.length > 0 ? end : burst.end;
  }
  return tunings;
}

/** A loop has gone round at least this often. */
const LEAST_ROUNDS = 3;

/**
 * The kernels that ran only before the program's loop had gone round once, such as those that fill its inputs.
 * Empty where the order shows no loop. `order` has any number for each launch's kernel.
 */
export function findStartUp(order: ArrayLike<number>): Set<number> {
  const spans = new Map<number, { first: number; last: number; launches: number }>();
  for (let at = 0; at < order.length; at++) {
    const span = spans.get(order[at] as number);
    if (!span) spans.set(order[at] as number, { first: at, last: at, launches: 1 });
    else {
      span.last = at;
      span.launches++;
    }
  }
  // The loop is the last long stretch in which kernels' first and last launches enclose one another's.
  const looping = [...spans.values()].filter(({ launches }) => launches >= LEAST_ROUNDS);
  let [start, end] = [0, -1];
  for (const { first, last } of looping) [start, end] = [first > end ? first : start, Math.max(end, last)];
  if (end - start + 1 < order.length / 2) return new Set();
  const inLoop = looping.filter(({ first, last }) => first >= start && last - first >= (end - start) / 2);
  const firstRound = inLoop.reduce((latest, { first }) => Math.max(latest, first), -1);
  return new Set([...spans].flatMap(([kernel, { last }]) => (last < firstRound ? [kernel] : [])));
}
