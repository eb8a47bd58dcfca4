import type { Span } from "../model/trace.js";
import { groupBy, rankBy } from "../support/collections.js";
import { callKind } from "./calls.js";
import type { Device } from "./device.js";
import { middleOf } from "./median.js";

const LEAST_REPEATS = 3;
/** With fewer repeats, a loop must also hold half of the kernel time. */
const SURELY_A_LOOP = 10;
const MOST_TRIED = 200;
/** The rarest launch may still come a few times a step. */
const MOST_IN_A_STEP = 6;
const LEAST_ALIKE = 0.7;

/** The kernels and waits in the host's order. Waits tell steps apart where every launch is the same. */
function sequenceOf(calls: Span[], { queue }: Device): { at: number; token: string }[] {
  const threads = new Set(queue.map(({ work }) => work.call?.thread));
  const waits = calls.filter(({ name, thread }) => callKind(name) === "wait" && threads.has(thread));
  return [
    ...queue.flatMap(({ at, work: { task } }) => (Number.isFinite(at) ? { at, token: task.name || task.kind } : [])),
    ...waits.map(({ start, name }) => ({ at: start, token: name })),
  ].sort((a, b) => a.at - b.at);
}

/** When each repeat of the program's outermost regular loop began. Null if no loop holds half of the launches. */
export function repeatingLaunches(calls: Span[], device: Device): number[] | null {
  const sequence = sequenceOf(calls, device);
  const places = groupBy([...sequence.keys()], (at) => sequence[at]?.token);
  const rarestFirst = rankBy(
    [...places.values()].filter(({ length }) => length >= LEAST_REPEATS),
    ({ length }) => -length,
  );
  for (const all of rarestFirst.slice(0, MOST_TRIED)) {
    for (let stride = 1; stride <= MOST_IN_A_STEP && all.length > 2 * stride; stride++) {
      const anchors = all.filter((_, at) => at % stride === 0);
      const lengths = anchors.slice(1).map((place, at) => place - (anchors[at] ?? 0));
      const period = middleOf(lengths);
      const isUsual = (length: number): boolean => Math.abs(length - period) <= period / 10;
      const usual = lengths.filter(isUsual).length;
      if (usual < LEAST_ALIKE * lengths.length || 2 * (usual + 1) * period < sequence.length) continue;
      const kept = anchors.slice(lengths.findIndex(isUsual), lengths.findLastIndex(isUsual) + 2);
      // The anchor may be anywhere in the loop's body, which starts where the repeats stop matching.
      const [first = 0, second = 0] = kept;
      let lead = 0;
      while (lead < period - 1 && sequence[first - lead - 1]?.token === sequence[second - lead - 1]?.token) lead++;
      const times = [...new Set(kept.map((place) => sequence[place - lead]?.at ?? 0))];
      // The kernels of one graph launch repeat, but are not steps of the host's.
      if (times.length < kept.length) continue;
      const { kernels } = device.covered;
      const inLoop = kernels.within(device.reached(times[0] ?? 0), device.reached(times.at(-1) ?? 0));
      // A few like layers in one pass through a network are not its steps either.
      if (usual >= SURELY_A_LOOP || (2 * inLoop * times.length) / (times.length - 1) >= kernels.ns) return times;
    }
  }
  return null;
}
