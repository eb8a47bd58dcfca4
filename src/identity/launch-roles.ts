import { libraryName } from "./library-name.js";
import { parseName } from "./parse-name.js";

/** Triton times each configuration five times, each after a cache flush, before it decides how often to go on. */
const LEAST_FLUSHED = 3;

/** One search for a kernel's fastest configuration. */
export interface Tuning {
  name: string;
  /** Places in the launch order. Everything from `start` up to `end` is a trial or a cache flush. */
  start: number;
  end: number;
  /** Places in `configurations`: those tried, and the one that the program then ran, whose launch stands at `end`. */
  tried: number[];
  chosen: number;
}

/** Triton and Inductor flush the cache by zeroing a buffer of integers. Inductor also holds the GPU up with a spin. */
function isFlush(name: string): boolean {
  const { function: called, templateArguments } = parseName(name);
  if (called === "spin_kernel") return true;
  if (called === "vectorized_elementwise_kernel" && templateArguments.length === 0) return true;
  return libraryName(name)?.kind === "fill" && /FillFunctor<(?:int|signed char)>/.test(templateArguments.join());
}

/**
 * Finds autotuning: two or more configurations of one kernel in turn, each several times after a cache flush, and
 * then one of them again. Without that last launch it is a benchmark, whose launches are the workload.
 *
 * `order` has a place in `configurations` for each launch. A configuration is a name with its grid, block, registers
 * and shared memory.
 */
export function findTunings(order: ArrayLike<number>, configurations: readonly { name: string }[]): Tuning[] {
  const flushes = configurations.map(({ name }) => /elementwise|spin_kernel/.test(name) && isFlush(name));
  if (!flushes.includes(true)) return [];
  const configurationAt = (at: number): number => order[at] as number;
  const flushAt = (at: number): boolean => flushes[configurationAt(at)] === true;
  const nameOf = (configuration: number): string | undefined => configurations[configuration]?.name;

  /** The launches of one configuration from `start`, with any flushes between them. `timed` ends its last flushed one. */
  function burstAt(start: number): { configuration: number; flushed: number; timed: number; end: number } {
    const burst = { configuration: -1, flushed: 0, timed: start, end: start };
    for (let at = start; at < order.length; at++) {
      if (flushAt(at)) continue;
      if (burst.configuration >= 0 && configurationAt(at) !== burst.configuration) break;
      [burst.configuration, burst.end] = [configurationAt(at), at + 1];
      if (at > start && flushAt(at - 1)) [burst.flushed, burst.timed] = [burst.flushed + 1, at + 1];
    }
    return burst;
  }

  const tunings: Tuning[] = [];
  for (let start = 0; start < order.length; ) {
    let burst = burstAt(start);
    const [name = "", tried] = [nameOf(burst.configuration), [] as number[]];
    let end = start;
    while (
      burst.flushed >= LEAST_FLUSHED &&
      nameOf(burst.configuration) === name &&
      !tried.includes(burst.configuration)
    ) {
      tried.push(burst.configuration);
      end = burst.timed;
      burst = burstAt(end);
    }
    // A benchmark that goes round again returns to its first configuration, and then to its second.
    const isRound = burst.flushed >= LEAST_FLUSHED && burstAt(burst.end).configuration === tried[1];
    if (tried.length > 1 && tried.includes(burst.configuration) && !isRound) {
      while (flushAt(end)) end++;
      tunings.push({ name, start, end, tried, chosen: burst.configuration });
      start = end + 1;
    } else start = tried.length > 0 ? end : burst.configuration < 0 ? order.length : burst.end;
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
    else [span.last, span.launches] = [at, span.launches + 1];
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
