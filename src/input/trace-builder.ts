import type { Span, SpanKind, Task, Trace, TraceFacts, Work } from "../model/trace.js";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { withoutPrivateParts } from "../support/privacy.js";
import { lineWithoutSecrets } from "../support/secrets.js";
import { clip, detached } from "../support/text.js";
import { PackedSpans } from "./trace-packed-spans.js";
import { innermostNames, inOrder } from "./trace-spans.js";

/** A PyTorch trace of the largest size has about so many events. More launches would outgrow Node's heap. */
export const TRACE_LIMITS = { bytes: 4e9, events: 15_000_000, launches: 4_000_000 };
const LONGEST_NAME = 200;
const CALLS_AT_ONCE = 2000;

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
  private readonly spans = { calls: [] as Span[], ranges: [] as Span[] };
  private readonly packed = { operators: new PackedSpans(this.names), functions: new PackedSpans(this.names) };
  private readonly work: Work[] = [];
  private readonly correlations: number[] = [];
  private readonly callOf = new Map<number, Span>();
  private readonly nameNumbers = new Map<string, number>();
  private readonly threads = new Map<string, number>();
  private readonly tasks = new Map<string, Map<number, Task[]>>();
  private events = 0;

  /** Times outgrow small integers after 2 s, and V8 then rebuilds every earlier event, unless the first had fractions. */
  constructor() {
    this.addSpan("calls", "", 0.5, 0.5, 0);
    this.addWork({ kind: "memset", name: "" }, 0.5, 0.5, 0, 0, 0);
    for (const list of [this.spans.calls, this.work, this.correlations]) list.pop();
  }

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
    if (kind === "operators" || kind === "functions") {
      this.packed[kind].add(number, start, end, thread);
      return;
    }
    const span = { name: this.names[number] as string, start, end, thread };
    this.spans[kind].push(span);
    // The runtime's call holds the driver's, and both may bear the number.
    if (correlation >= 0 && !((this.callOf.get(correlation)?.start ?? start) < start))
      this.callOf.set(correlation, span);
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
    if (++this.events > TRACE_LIMITS.events || this.work.length >= TRACE_LIMITS.launches) throw tooLarge();
    this.work.push({ task, start, end, device, stream, bytes, call: null, operator: "" });
    this.correlations.push(correlation);
  }

  finish(facts: TraceFacts): Trace {
    const { work } = this;
    const { operators, functions } = this.packed;
    const [calls, ranges] = [this.spans.calls.sort(inOrder), this.spans.ranges.sort(inOrder)];
    const operatorOf = new Map<Span | null, string>();
    for (let at = 0; at < calls.length; at += CALLS_AT_ONCE) {
      const some = calls.slice(at, at + CALLS_AT_ONCE);
      innermostNames(operators.during(some[0]?.start ?? 0, some.at(-1)?.start ?? 0), some, operatorOf);
    }
    work.forEach((piece, at) => {
      piece.call = this.callOf.get(this.correlations[at] ?? -1) ?? null;
      piece.operator = operatorOf.get(piece.call) ?? "";
    });
    this.callOf.clear();
    return { ...facts, work: work.sort(inOrder), calls, ranges, detail: detailOf(operators, functions) };
  }
}

/** Apart from the builder, so that a trace does not keep the builder's tables in memory. */
function detailOf(operators: PackedSpans, functions: PackedSpans): Trace["detail"] {
  return (from, to) => ({ operators: operators.during(from, to), functions: functions.during(from, to) });
}
