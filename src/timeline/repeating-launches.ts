import type { Call, Task, Trace } from "../model/trace.js";
import { Column, type Rows } from "../model/trace-rows.js";
import { distinct, groupBy, rankBy, remember } from "../support/collections.js";
import { lowerMedian } from "../support/outliers.js";
import { callKind } from "./calls.js";
import type { Device } from "./device.js";

const WAITS = ["wait", "free"];
const LEAST_REPEATS = 3;
/** With fewer repeats, a loop must also hold half of the kernel time. */
const SURELY_A_LOOP = 10;
/** Only so many of the rarest launches are tried as the mark of a turn, which bounds the time. */
const MOST_TRIED = 200;
/** The rarest launch may still come a few times a step. */
const MOST_IN_A_STEP = 6;
/** The share of the turns that must have the usual length. */
const LEAST_ALIKE = 0.7;
/** The share of their launches in which two turns must agree. */
const LEAST_MATCHING = 0.9;
/** The share of all launches that the turns after a long first one must hold. */
const LEAST_WARM = 0.05;

/** The kernels and waits in the host's order. Waits tell steps apart where every launch is the same. */
function sequenceOf(calls: Rows<Call>, { queue }: Device): { times: Column; items: (Task | string)[] } {
  const threads = new Set<number | undefined>();
  for (const { work } of queue) threads.add(work.call?.thread);
  const waits = calls.filter(({ name, thread }) => WAITS.includes(callKind(name)) && threads.has(thread));
  const [times, items]: [Column, (Task | string)[]] = [new Column(), []];
  let next = 0;
  let wait = waits.get(next);
  const addWaitsBefore = (time: number): void => {
    for (; wait && wait.start < time; wait = waits.get(++next)) {
      times.push(wait.start);
      items.push(wait.name);
    }
  };
  for (const { at, work } of queue) {
    if (!Number.isFinite(at)) continue;
    addWaitsBefore(at);
    times.push(at);
    items.push(work.task);
  }
  addWaitsBefore(Number.POSITIVE_INFINITY);
  return { times, items };
}

const tokenOf = (item: Task | string = ""): string => (typeof item === "string" ? item : item.name || item.kind);

/** The places where each regular repeat starts, if these anchors mark a loop that holds half of the sequence. */
function loopAt(anchors: number[], tokens: string[]): number[] | null {
  const lengths = anchors.slice(1).map((place, at) => place - (anchors[at] ?? 0));
  const period = lowerMedian(lengths);
  const isUsual = (length: number): boolean => Math.abs(length - period) <= period / 10;
  const [from, usual] = [lengths.findIndex(isUsual), lengths.filter(isUsual).length];
  const kept = anchors.slice(from, lengths.findLastIndex(isUsual) + 2);
  const [first = 0, second = 0] = kept;
  const last = kept.at(-1) ?? 0;
  const repeats = (at: number): boolean => at >= period && tokens[at] === tokens[at - period];
  // The first turn may be far longer than the others, with its autotuning, if they repeat launch for launch.
  const isExact = (): boolean =>
    tokens.slice(first, second).filter((_, at) => repeats(first + at) || repeats(second + at)).length >=
    LEAST_MATCHING * period;
  const warmUp = from === 1 && (usual + 1) * period >= LEAST_WARM * tokens.length && isExact() ? (lengths[0] ?? 0) : 0;
  if (usual + Number(warmUp > 0) < LEAST_ALIKE * lengths.length) return null;
  if (2 * ((usual + 1) * period + warmUp) < tokens.length) return null;
  // The anchor may be anywhere in the loop's body, which starts and ends where the repeats stop matching.
  let [lead, tail] = [0, 1];
  while (tail < period && repeats(last + tail)) tail++;
  while (lead < period - tail && tokens[first - lead - 1] === tokens[second - lead - 1]) lead++;
  return [...(warmUp > 0 ? anchors.slice(0, 1) : []), ...kept.map((place) => place - lead)];
}

/** Like layers of a network launch the same functions, but in another order or on other grids. */
function turnsMatch(starts: number[], sequence: (Task | string)[]): boolean {
  const [a, b, c] = starts.slice(-3);
  const [first, second] = [sequence.slice(a, b), sequence.slice(b, c)];
  const counts = groupBy(first, (item) => item);
  const inOrder = second.filter((item, at) => tokenOf(item) === tokenOf(first[at])).length;
  const inAnyOrder = second.filter((item) => counts.get(item)?.pop()).length;
  return Math.max(inOrder, inAnyOrder) >= LEAST_MATCHING * second.length;
}

/** One call of one PyTorch module is one pass through a network, however many like layers it has. */
function isOnePass({ hasStacks, detail }: Trace, times: number[]): boolean {
  const [from = 0, to = 0] = [times[0], times.at(-1)];
  const around = hasStacks ? detail(from, from).functions : [];
  return around.some(({ name, start, end }) => name.startsWith("nn.Module: ") && start <= from && end >= to);
}

/** When each turn of the program's outermost regular loop began. Null if it has none. */
export function repeatingLaunches(trace: Trace, device: Device): number[] | null {
  const sequence = sequenceOf(trace.calls, device);
  const tokens = sequence.items.map(tokenOf);
  const places = new Map<string, number[]>();
  for (const [at, token] of tokens.entries()) remember(places, token, () => []).push(at);
  const rarestFirst = rankBy(
    [...places.values()].filter(({ length }) => length >= LEAST_REPEATS),
    ({ length }) => -length,
  );
  const { kernels } = device.covered;
  for (const all of rarestFirst.slice(0, MOST_TRIED)) {
    for (let stride = 1; stride <= MOST_IN_A_STEP && all.length > 2 * stride; stride++) {
      const starts = loopAt(
        all.filter((_, at) => at % stride === 0),
        tokens,
      );
      const times = distinct(starts?.map((place) => sequence.times.at(place)) ?? []);
      // The kernels of one graph launch repeat, but are not steps of the host's.
      if (times.length !== starts?.length) continue;
      // Nor are a few like layers in one pass through a network.
      const inLoop = kernels.within(device.reached(times[0] ?? 0), device.reached(times.at(-1) ?? 0));
      const holdsHalf = (2 * inLoop * times.length) / (times.length - 1) >= kernels.ns;
      if (times.length > SURELY_A_LOOP || (holdsHalf && turnsMatch(starts, sequence.items)))
        return isOnePass(trace, times) ? null : times;
    }
  }
  return null;
}
