import type { Span, SpanKind, Task, Trace, TraceFacts, Work } from "../model/trace.js";
import { SPAN_KINDS } from "../model/trace.js";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { withoutPrivateParts } from "../support/privacy.js";
import { clip, detached } from "../support/text.js";
import { innermostNames } from "./trace-spans.js";

/** So many events take about 1.5 GB of memory, and a PyTorch trace of the largest size has about as many. */
export const TRACE_LIMITS = { bytes: 4e9, events: 15_000_000 };
const LONGEST_NAME = 200;

export function tooLarge(): InputError {
  const { bytes, events } = TRACE_LIMITS;
  return new InputError(
    `this trace is over the limit of ${bytes / 1e9} GB or ${events / 1e6} million events. Record fewer steps; ten are enough.`,
  );
}

/** Without what differs from run to run, such as an object's address, and without folders of the traced machine. */
function plainName(name: string): string {
  const bare = name
    .replace(/^<built-in (?:method|function) (\w+).*/s, "$1")
    .replace(/ at 0x[\da-f]+|_v\d{4,5}$|_pt(?:sz|ds)(?=_v\d+$|$)/g, "")
    .replace(/^.*[\\/](?:site|dist)-packages[\\/]/, "");
  return clip(withoutPrivateParts(bare), LONGEST_NAME);
}

const inOrder = (a: Span | Work, b: Span | Work): number => a.start - b.start || b.end - a.end;

/** Collects a trace's events in any order, and joins work to the calls that queued it. */
export class TraceBuilder {
  private readonly spans: Record<SpanKind, Span[]> = { calls: [], operators: [], ranges: [], functions: [] };
  private readonly work: Work[] = [];
  private readonly correlations: number[] = [];
  private readonly callOf = new Map<number, Span>();
  private readonly names = new Map<string, string>();
  private readonly threads = new Map<string, number>();
  private readonly tasks = new Map<string, Map<string, Task>>();
  private events = 0;

  thread(id: string): number {
    return remember(this.threads, id, () => this.threads.size);
  }

  /** `correlation` is a call's number, which its work repeats. It must differ between processes. */
  addSpan(kind: SpanKind, given: string, start: number, end: number, thread: number, correlation = -1): void {
    if (++this.events > TRACE_LIMITS.events) throw tooLarge();
    let name = this.names.get(given);
    if (name === undefined) {
      name = detached(plainName(given));
      this.names.set(given, name);
    }
    const span = { name, start, end, thread };
    this.spans[kind].push(span);
    // The runtime's call holds the driver's, and both may bear the number.
    if (correlation >= 0 && !((this.callOf.get(correlation)?.start ?? start) < start))
      this.callOf.set(correlation, span);
  }

  /** One object for all equal tasks. */
  task(task: Task): Task {
    const { kind, name, grid, block, registers, staticShared, dynamicShared, pageable } = task;
    const key = `${kind} ${grid} ${block} ${registers} ${staticShared} ${dynamicShared} ${pageable}`;
    return remember(
      remember(this.tasks, name, () => new Map()),
      key,
      () => task,
    );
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
    if (++this.events > TRACE_LIMITS.events) throw tooLarge();
    this.work.push({ task, start, end, device, stream, bytes, call: null, operator: "" });
    this.correlations.push(correlation);
  }

  finish(facts: TraceFacts): Trace {
    const { spans, work } = this;
    for (const kind of SPAN_KINDS) spans[kind].sort(inOrder);
    const operators = innermostNames(spans.operators, spans.calls);
    work.forEach((piece, at) => {
      piece.call = this.callOf.get(this.correlations[at] ?? -1) ?? null;
      piece.operator = operators.get(piece.call) ?? "";
    });
    return { ...facts, ...spans, work: work.sort(inOrder) };
  }
}
