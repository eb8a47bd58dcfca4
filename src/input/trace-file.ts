// The form in which a data folder keeps a trace: one JSON object, with a list of numbers for each field of its events.
// Texts and tasks are given by their place in a list, and starts by their distance from the one before.

import { buffer } from "node:stream/consumers";
import type { Detail, Interval, Span, SpanKind, Task, Trace, TraceFacts } from "../model/trace.js";
import { Rows } from "../model/trace-rows.js";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import type { Bytes } from "./text/bytes.js";
import { decoderFor } from "./text/lines.js";

const VERSION = 1;

type Columns<Field extends string> = Record<Field | "after" | "ns", number[]>;

interface StoredTrace extends Record<SpanKind, Columns<"name" | "thread">> {
  ncuDigestTrace: number;
  facts: TraceFacts;
  names: string[];
  tasks: Task[];
  work: Columns<"task" | "device" | "stream" | "bytes" | "call" | "operator">;
}

function timeColumns(events: Interval[]): Columns<never> {
  return {
    after: events.map(({ start }, at) => start - (events[at - 1]?.start ?? 0)),
    ns: events.map(({ start, end }) => end - start),
  };
}

/** Of all its detail, only this is kept. `clean` sees every name that is stored. */
export function traceText(trace: Trace, { operators, functions }: Detail, clean: (name: string) => string): string {
  const { work: rows, calls, ranges, detail: _detail, hosts: _hosts, ...facts } = trace;
  const work = [...rows];
  const [names, tasks] = [new Map<string, number>(), new Map<Task, number>()];
  const place = <T>(list: Map<T, number>, item: T): number => remember(list, item, () => list.size);
  const spanColumns = (spans: Span[]): StoredTrace[SpanKind] => ({
    ...timeColumns(spans),
    name: spans.map(({ name }) => place(names, name)),
    thread: spans.map(({ thread }) => thread),
  });
  const numbers = work.map(({ call }) => call?.place ?? -1);
  const stored: StoredTrace = {
    ncuDigestTrace: VERSION,
    facts,
    calls: spanColumns([...calls]),
    operators: spanColumns(operators),
    ranges: spanColumns(ranges),
    functions: spanColumns(functions),
    work: {
      ...timeColumns(work),
      task: work.map(({ task }) => place(tasks, task)),
      device: work.map(({ device }) => device),
      stream: work.map(({ stream }) => stream),
      bytes: work.map(({ bytes }) => bytes),
      call: numbers.map((number, at) => number - (numbers[at - 1] ?? 0)),
      operator: work.map(({ operator }) => place(names, operator)),
    },
    names: [...names.keys()].map(clean),
    tasks: [...tasks.keys()].map((task) => ({ ...task, name: clean(task.name) })),
  };
  return JSON.stringify(stored);
}

function unpackedTrace({ facts, names, tasks, work, ...stored }: StoredTrace): Trace {
  const item = <T>(list: T[], at: number | undefined): T => {
    const found = list[at ?? -1];
    if (found === undefined) throw new RangeError();
    return found;
  };
  const spansOf = ({ after, ns, name, thread }: StoredTrace[SpanKind]): Span[] => {
    let start = 0;
    return after.map((gap, at) => {
      start += gap;
      return { name: item(names, name[at]), start, end: start + item(ns, at), thread: item(thread, at) };
    });
  };
  const calls = spansOf(stored.calls).map(({ name, start, end, thread }, place) => ({
    name,
    start,
    end,
    thread,
    place,
  }));
  const detail = { operators: spansOf(stored.operators), functions: spansOf(stored.functions) };
  let [start, call] = [0, 0];
  const pieces = work.after.map((gap, at) => {
    start += gap;
    call += item(work.call, at);
    return {
      task: item(tasks, work.task[at]),
      start,
      end: start + item(work.ns, at),
      device: item(work.device, at),
      stream: item(work.stream, at),
      bytes: item(work.bytes, at),
      call: calls[call] ?? null,
      operator: item(names, work.operator[at]),
    };
  });
  item(pieces, 0);
  return {
    ...facts,
    gpus: [...facts.gpus],
    notices: [...facts.notices],
    calls: Rows.of(calls),
    ranges: spansOf(stored.ranges),
    work: Rows.of(pieces),
    detail: () => detail,
  };
}

export async function readStoredTrace(bytes: Bytes): Promise<Trace> {
  async function* copies(): AsyncGenerator<Buffer> {
    for await (const chunk of bytes) yield Buffer.from(chunk);
  }
  const content = await buffer(copies());
  try {
    const stored: StoredTrace = JSON.parse(decoderFor(content).decode(content));
    if (stored.ncuDigestTrace === VERSION) return unpackedTrace(stored);
  } catch {
    throw new InputError("this stored trace is damaged. Restore it, or store the original again with: ncu-digest new");
  }
  throw new InputError("a newer release of ncu-digest stored this trace. Upgrade to read it.");
}
