// ncu filters by name and by a launch's place among those of its shape, so a choice is some names and one such window.
import { isCollective } from "../../identity/library-name.js";
import { type Kernel, launchCount, launchKey, meanNs, totalNs } from "../../model/kernel.js";
import type { Run } from "../../model/run.js";
import { joinPasses } from "../../profile/join-passes.js";
import { distinct, groupBy, type NonEmpty, rankBy, sum } from "../../support/collections.js";
import type { Wanted } from "../wanted.js";
import { filtersFor, nameFilter, namePattern } from "./name-filter.js";
import { choosesLaunches, choosesNames } from "./ncu-filters.js";
import type { CaptureOrder } from "./order.js";

export const USUAL_BUDGET = 30;
// Fitted to 22 launches of 4 µs to 6 ms on an H200, where the counters take 36 passes.
const [LAUNCH_SECONDS, RUNS_A_LAUNCH] = [1.5, 200];
/** Where the budget cannot hold every kernel, those beyond this share of the time are not worth their replays. */
const ENOUGH_SHARE = 0.95;
/** Kernels with less of the time are not worth another start of the program, unless that is as cheap as this. */
export const LARGE_SHARE = 0.05;
const CHEAP_START_SECONDS = 5;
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
  /** Its kernels are the shapes of one name, which are too many, so it takes some launches that follow one another. */
  isSample: boolean;
  /** The budget left out a kernel that was wanted. */
  isCut: boolean;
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

/** The shapes of each name, from the name with the most time down. */
function byName(kernels: Kernel[]): NonEmpty<Kernel>[] {
  return rankBy([...groupBy(kernels, ({ name }) => name).values()], timeOf);
}

/** The names with the most time, each with all its shapes, that the budget holds. `largest` always fits. */
function largestNames(kernels: Kernel[], window: Window, budget: number, largest?: string): Kernel[] {
  const enough = costOf(kernels, window) <= budget ? Number.POSITIVE_INFINITY : ENOUGH_SHARE * timeOf(kernels);
  const chosen: Kernel[] = [];
  let [ns, seconds, characters] = [0, 0, 0];
  for (const shapes of byName(kernels)) {
    if (ns >= enough) break;
    const [cost, length] = [seconds + costOf(shapes, window), characters + namePattern(shapes[0].name).length];
    if (shapes[0].name !== largest && (cost > budget || length > MOST_FILTER_CHARACTERS)) continue;
    chosen.push(...shapes);
    [ns, seconds, characters] = [ns + timeOf(shapes), cost, length];
  }
  return chosen;
}

function choiceOf(run: Run, kernels: Kernel[], window: Window, filters: string[]): CounterChoice {
  const perShape = ["--filter-mode", "per-launch-config", "--launch-skip", window.skip, "--launch-count", window.count];
  return {
    run,
    kernels,
    filters: [...filters, ...(window === EVERY ? [] : perShape.map(String))],
    launches: sum(kernels.map((kernel) => takenOf(kernel, window))),
    seconds: costOf(kernels, window),
    isWarm: window.skip > 0,
    isSample: false,
    isCut: false,
  };
}

/** Takes launches from the end of the run where these shapes, which are in launch order, have the most time. */
function sampleOf(run: Run, shapes: Kernel[], order: CaptureOrder, budget: number): CounterChoice {
  const each = costOf(shapes, FIRST) / shapes.length;
  const launches = Math.max(1, Math.floor(budget / each));
  const half = Math.floor(shapes.length / 2);
  const isGrowing = timeOf(shapes.slice(-half)) >= timeOf(shapes.slice(0, half));
  const perProcess = Math.floor(launchCount(shapes) / Math.max(1, run.processes.length));
  const skip = isGrowing ? Math.max(0, perProcess - launches) : 1;
  const filters = [...nameFilter(shapes, order), "--launch-skip", `${skip}`, "--launch-count", `${launches}`];
  return { ...choiceOf(run, shapes, EVERY, filters), launches, seconds: launches * each, isSample: true };
}

function choose({ run, kernels: wanted }: Wanted, order: CaptureOrder, given?: Window): CounterChoice[] {
  const isNamed = choosesNames(order);
  const { budget = isNamed ? Number.POSITIVE_INFINITY : USUAL_BUDGET } = order;
  // A collective waits for its peers, which are not replayed with it.
  const worthy = wanted.filter((kernel) => isNamed || (!isCollective(kernel.name) && !run.startUp?.has(kernel.key)));
  const window = given ?? windowFor(worthy, order.budget ?? USUAL_BUDGET);
  const names = new Set(worthy.map(({ name }) => name));
  const named = run.kernels.filter(({ name }) => names.has(name));

  // No filter picks among the shapes of one name, of which a growing cache or a shrinking matrix makes hundreds.
  const ranked = byName(named);
  const crowded = ranked.filter((shapes) => shapes.length > 1 && costOf(shapes, window) > budget);
  const [sampled = []] = crowded;
  const share = timeOf(sampled) / timeOf(named);
  const samples = share >= LARGE_SHARE ? [sampleOf(run, sampled, order, budget * share)] : [];
  const rest = named.filter(({ name }) => !crowded.some(([shape]) => shape.name === name));
  const kernels = largestNames(rest, window, budget - (samples[0]?.seconds ?? 0), ranked[0]?.[0].name);
  const passes = kernels.length > 0 ? [choiceOf(run, kernels, window, filtersFor(kernels, run, order))] : [];
  return [...passes, ...samples].map((choice) => ({ ...choice, isCut: kernels.length < named.length }));
}

/** One choice for each pass that is worth making. The run has been through the user's own filters already. */
export function chooseCounters(wanted: Wanted, order: CaptureOrder): CounterChoice[] {
  if (wanted.kernels.length === 0 || order.budget === 0) return [];
  if (order.allCounters || choosesLaunches(order)) return [choiceOf(wanted.run, wanted.run.kernels, EVERY, [])];
  return choose(wanted, order);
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
): CounterChoice[] {
  if (!isWarm) return [];
  const [timed = run, joined] = counted ? joinPasses([run, counted]) : [];
  const reached = new Set(joined?.kernels.map(({ key }) => key));
  const aimed = new Set(kernels.map(({ key }) => key));
  const missed = timed.kernels.filter(({ key }) => aimed.has(key) && !reached.has(key));
  const isCheap = startSeconds !== undefined && startSeconds < CHEAP_START_SECONDS;
  return isCheap || timeOf(missed) >= LARGE_SHARE * timeOf(kernels)
    ? choose({ run, kernels: missed }, order, FIRST)
    : [];
}
