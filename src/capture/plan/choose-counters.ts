// ncu filters by name and by a launch's place among those of its shape, so a choice is some names and one such window.
import { isCollective } from "../../identity/library-name.js";
import { functionName } from "../../identity/parse-name.js";
import { type Kernel, launchKey, meanNs, totalNs } from "../../model/kernel.js";
import type { Run } from "../../model/run.js";
import { joinPasses } from "../../profile/join-passes.js";
import { distinct, groupBy, rankBy, sum } from "../../support/collections.js";
import type { Wanted } from "../wanted.js";
import { nameFilter, namePattern } from "./name-filter.js";
import { choosesLaunches, choosesNames } from "./ncu-filters.js";
import type { CaptureOrder } from "./order.js";

export const USUAL_BUDGET = 30;
// Fitted to 22 launches of 4 µs to 6 ms on an H200, where the counters take 36 passes.
const [LAUNCH_SECONDS, RUNS_A_LAUNCH] = [1.5, 200];
/** Where the budget cannot hold every kernel, those beyond this share of the time are not worth their replays. */
const ENOUGH_SHARE = 0.95;
/** Missed kernels with less of the time are not worth a second start of the program, unless that is as cheap as this. */
const [LEAST_MISSED_SHARE, CHEAP_START_SECONDS] = [0.05, 5];
/** Windows takes no longer command than 32,767 characters. */
const MOST_FILTER_CHARACTERS = 24_000;

/** What one pass for counters takes. */
export interface CounterChoice extends Wanted {
  /** ncu's options. */
  filters: string[];
  launches: number;
  /** Expected, without the program's own time. */
  seconds: number;
  /** It passes over first launches, so it may miss some of its kernels. */
  isWarm: boolean;
}

/** Of each shape's launches, how many are passed over and how many are then taken. */
interface Window {
  skip: number;
  count: number;
}

const WARM: Window = { skip: 1, count: 1 };
const FIRST: Window = { skip: 0, count: 1 };
const EVERY: Window = { skip: 0, count: Number.POSITIVE_INFINITY };

const timeOf = (kernels: Kernel[]): number => totalNs(kernels) ?? 0;
const takenOf = ({ launches }: Kernel, { count }: Window): number => Math.min(launches, count);

export function launchSeconds(kernel: Kernel): number {
  return LAUNCH_SECONDS + (RUNS_A_LAUNCH * (meanNs(kernel) ?? 0)) / 1e9;
}

function costOf(kernels: Kernel[], window: Window): number {
  return sum(kernels.map((kernel) => takenOf(kernel, window) * launchSeconds(kernel)));
}

function windowFor(kernels: Kernel[], budget: number): Window {
  // Settings of a sweep that share a launch shape can be told apart only afterwards.
  if (distinct(kernels.map(launchKey)).length < kernels.length && costOf(kernels, EVERY) <= budget) return EVERY;
  return 2 * timeOf(kernels.filter(({ launches }) => launches > 1)) > timeOf(kernels) ? WARM : FIRST;
}

/** The names with the most time, each with all its shapes, that the budget holds. The largest is always among them. */
function largestNames(kernels: Kernel[], window: Window, budget: number): Kernel[] {
  const enough = costOf(kernels, window) <= budget ? Number.POSITIVE_INFINITY : ENOUGH_SHARE * timeOf(kernels);
  const chosen: Kernel[] = [];
  let [ns, seconds, characters] = [0, 0, 0];
  for (const shapes of rankBy([...groupBy(kernels, ({ name }) => name).values()], timeOf)) {
    if (ns >= enough) break;
    const [cost, length] = [seconds + costOf(shapes, window), characters + namePattern(shapes[0].name).length];
    if (chosen.length > 0 && (cost > budget || length > MOST_FILTER_CHARACTERS)) continue;
    chosen.push(...shapes);
    [ns, seconds, characters] = [ns + timeOf(shapes), cost, length];
  }
  return chosen;
}

function choiceOf(run: Run, kernels: Kernel[], window: Window, filters: string[]): CounterChoice {
  const launches = sum(kernels.map((kernel) => takenOf(kernel, window)));
  const perShape = ["--filter-mode", "per-launch-config", "--launch-skip", window.skip, "--launch-count", window.count];
  return {
    run,
    kernels,
    filters: [...filters, ...(window === EVERY ? [] : perShape.map(String))],
    launches,
    seconds: costOf(kernels, window),
    isWarm: window.skip > 0,
  };
}

/** The user's filter goes by the function's name, and ncu then counts all its instantiations of one shape together. */
function underOwnNames(run: Run, window: Window): CounterChoice {
  const alike = groupBy(run.kernels, ({ name, grid, block }) => `${functionName(name)} ${grid} ${block}`);
  const most = Math.max(...[...alike.values()].map(({ length }) => length));
  return choiceOf(run, run.kernels, most === 1 || window === EVERY ? window : { skip: 0, count: most }, []);
}

function choose(
  { run, kernels: wanted }: Wanted,
  order: CaptureOrder,
  budget: number,
  given?: Window,
): CounterChoice | null {
  // A collective waits for its peers, which are not replayed with it.
  const worthy = wanted.filter((kernel) => !isCollective(kernel.name) && !run.startUp?.has(kernel.key));
  const window = given ?? windowFor(worthy, budget);
  if (worthy.length === 0) return null;
  if (choosesNames(order)) return underOwnNames(run, window);
  const names = new Set(worthy.map(({ name }) => name));
  const named = run.kernels.filter(({ name }) => names.has(name));
  const kernels = largestNames(named, window, budget);
  const isAll = kernels.length === run.kernels.length && !run.trials;
  // With this base, ncu counts each instantiation of a template by itself.
  const filters = ["--kernel-name-base", "demangled", ...(isAll ? [] : nameFilter(kernels.map(({ name }) => name)))];
  const planned = choiceOf(run, kernels, window, filters);
  // One name may have hundreds of shapes, and then only its first launches fit.
  const most = Math.max(1, Math.floor((planned.launches * budget) / planned.seconds));
  if (most >= planned.launches) return planned;
  return { ...choiceOf(run, kernels.slice(0, most), FIRST, []), filters: [...filters, "--launch-count", `${most}`] };
}

/** Null if nothing is worth a pass. The user's own filters, which the run has been through already, stay as they are. */
export function chooseCounters(wanted: Wanted, order: CaptureOrder): CounterChoice | null {
  const { allCounters, budget = USUAL_BUDGET } = order;
  if (wanted.kernels.length === 0 || budget === 0) return null;
  if (allCounters || choosesLaunches(order)) return choiceOf(wanted.run, wanted.run.kernels, EVERY, []);
  return choose(wanted, order, budget);
}

/**
 * The first launches of what a warm pass did not reach: kernels that are launched once, and those whose count ncu
 * lost, as 2025.3 sometimes does. `counted` is what the pass found.
 */
export function chooseMissed(
  { run, kernels, isWarm }: CounterChoice,
  counted: Run | null,
  order: CaptureOrder,
  startSeconds: number | undefined,
): CounterChoice | null {
  if (!isWarm) return null;
  const [timed = run, joined] = counted ? joinPasses([run, counted]) : [];
  const reached = new Set(joined?.kernels.map(({ key }) => key));
  const aimed = new Set(kernels.map(({ key }) => key));
  const missed = timed.kernels.filter(({ key }) => aimed.has(key) && !reached.has(key));
  const isCheap = startSeconds !== undefined && startSeconds < CHEAP_START_SECONDS;
  if (missed.length === 0 || (!isCheap && timeOf(missed) < LEAST_MISSED_SHARE * timeOf(kernels))) return null;
  return choose({ run, kernels: missed }, order, order.budget ?? USUAL_BUDGET, FIRST);
}
