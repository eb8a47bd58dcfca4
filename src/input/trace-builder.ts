import type { SpanKind, Task, Trace, TraceFacts } from "../model/trace.js";
import { Column, countBefore, type Rows, sortedPlaces } from "../model/trace-rows.js";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { withoutPrivateParts } from "../support/privacy.js";
import { lineWithoutSecrets } from "../support/secrets.js";
import { clip, detached } from "../support/text.js";
import { PackedSpans, PackedWork } from "./trace-packed.js";
import { innermostNames } from "./trace-spans.js";

/** A PyTorch trace of the largest size has about so many events. */
export const TRACE_LIMITS = { bytes: 4e9, events: 15_000_000, launches: 4_000_000 };
const LONGEST_NAME = 200;
/** The operators around so many calls are unpacked together. */
const CALLS_AT_ONCE = 2000;
/** A call is first looked for among so many after the one before. */
const NEARBY = 16;

export function tooLarge(): InputError {
  const { bytes, events, launches } = TRACE_LIMITS;
  return new InputError(
    `this trace is over the limit of ${bytes / 1e9} GB, ${events / 1e6} million events or ${launches / 1e6} million launches. Record fewer steps; ten are enough.`,
  );
}

/** Without what differs from run to run, such as an object's address, and without folders or a URL's secrets. */
function plainName(name: string): string {
  const bare = name
    .replace(/^<built-in (?:method|function) (\w+).*/s, "$1")
    .replace(/ at 0x[\da-f]+|_v\d{4,5}$|_pt(?:sz|ds)(?=_v\d+$|$)/g, "")
    .replace(/^.*[\\/](?:site|dist)-packages[\\/]/, "");
  return clip(withoutPrivateParts(bare.includes("://") ? lineWithoutSecrets(bare) : bare), LONGEST_NAME);
}

const isSameShape = (a?: number[], b?: number[]): boolean =>
  a && b ? a[0] === b[0] && a[1] === b[1] && a[2] === b[2] : a === b;

const isSameTask = (a: Task, b: Task): boolean =>
  a.kind === b.kind &&
  isSameShape(a.grid, b.grid) &&
  isSameShape(a.block, b.block) &&
  a.registers === b.registers &&
  a.staticShared === b.staticShared &&
  a.dynamicShared === b.dynamicShared &&
  a.pageable === b.pageable;

/** Collects a trace's events in any order, and joins work to the calls that queued it. */
export class TraceBuilder {
  private readonly names: string[] = [];
  private readonly spans: Record<SpanKind, PackedSpans> = {
    calls: new PackedSpans(this.names),
    operators: new PackedSpans(this.names),
    ranges: new PackedSpans(this.names),
    functions: new PackedSpans(this.names),
  };
  private readonly work = new PackedWork();
  private readonly correlations = { calls: new Column(), work: new Column() };
  private readonly nameNumbers = new Map<string, number>();
  private readonly threads = new Map<string, number>();
  private readonly tasks = new Map<string, Map<number, Task[]>>();
  private events = 0;

  thread(id: string): number {
    return remember(this.threads, id, () => this.threads.size);
  }

  /** `correlation` is a call's number, which its work repeats. It must differ between processes. */
  addSpan(kind: SpanKind, given: string, start: number, end: number, thread: number, correlation = -1): void {
    if (++this.events > TRACE_LIMITS.events) throw tooLarge();
    let number = this.nameNumbers.get(given);
    if (number === undefined) {
      number = this.names.push(detached(plainName(given))) - 1;
      this.nameNumbers.set(given, number);
    }
    this.spans[kind].add(number, start, end, thread);
    if (kind === "calls") this.correlations.calls.push(correlation);
  }

  /** One object for all equal tasks. */
  task(task: Task): Task {
    const [x = 0, y = 0, z = 0] = task.grid ?? [];
    const ofName = remember(this.tasks, task.name, () => new Map<number, Task[]>());
    const alike = remember(ofName, x + 1009 * y + 1_000_003 * z, (): Task[] => []);
    const known = alike.find((other) => isSameTask(other, task));
    if (!known) alike.push(task);
    return known ?? task;
  }

  addWork(
    task: Task,
    start: number,
    end: number,
    device: number,
    stream: number,
    bytes: number,
    correlation = -1,
  ): void {
    if (++this.events > TRACE_LIMITS.events || this.work.starts.length >= TRACE_LIMITS.launches) throw tooLarge();
    this.work.add(task, start, end, device, stream, bytes);
    this.correlations.work.push(correlation);
  }

  finish(facts: TraceFacts): Trace {
    const { operators, functions, ranges } = this.spans;
    const order = this.spans.calls.order();
    const calls = this.spans.calls.calls(order);
    const operatorNames: string[] = [];
    for (let from = 0; from < calls.length; from += CALLS_AT_ONCE) {
      const some = calls.slice(from, from + CALLS_AT_ONCE);
      const around = operators.during(some.get(0)?.start ?? 0, some.get(some.length - 1)?.start ?? 0);
      innermostNames(around, some, operatorNames);
    }
    return {
      ...facts,
      work: this.work.rows(this.callPlaces(order), calls, operatorNames),
      calls,
      ranges: ranges.during(Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY),
      detail: detailOf(operators, functions),
    };
  }

  /** For each piece of work, where its call stands in `order`, or -1. */
  private callPlaces(order: Rows<number>): Column {
    const { calls, work } = this.correlations;
    const { starts } = this.spans.calls;
    const rowAt = (place: number): number => order.get(place) as number;
    // The runtime's call holds the driver's, and both may bear the number. The earlier counts.
    const byNumber = sortedPlaces(calls.length, (a, b) => {
      const [one, other] = [rowAt(a), rowAt(b)];
      return calls.at(one) - calls.at(other) || starts.at(one) - starts.at(other) || other - one;
    });
    const numbers = byNumber.map((place) => calls.at(rowAt(place)));
    const places = new Column();
    let found = 0;
    for (let row = 0; row < work.length; row++) {
      const number = work.at(row);
      // Work mostly comes in the order of its calls.
      const isNear = (numbers.get(found) ?? number) < number && (numbers.get(found + NEARBY) ?? -1) >= number;
      const from = isNear ? found : 0;
      found = from + countBefore(isNear ? NEARBY : numbers.length, (at) => (numbers.get(from + at) as number) < number);
      places.push(number >= 0 && numbers.get(found) === number ? (byNumber.get(found) as number) : -1);
    }
    return places;
  }
}

/** Apart from the builder, so that a trace does not keep the builder's tables in memory. */
function detailOf(operators: PackedSpans, functions: PackedSpans): Trace["detail"] {
  return (from, to) => ({ operators: operators.during(from, to), functions: functions.during(from, to) });
}
