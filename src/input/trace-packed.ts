import type { Call, Interval, Span, Task, Work } from "../model/trace.js";
import { Column, type Rows, sortedPlaces } from "../model/trace-rows.js";
import { inOrder } from "./trace-spans.js";

/** Spans are looked for by time only in those batches of this many that reach into that time. */
const BATCH = 4096;

class PackedEvents {
  readonly starts = new Column();
  protected readonly durations = new Column();

  /** As `inOrder` sorts. */
  order(): Rows<number> {
    const { starts, durations } = this;
    return sortedPlaces(starts.length, (a, b) => starts.at(a) - starts.at(b) || durations.at(b) - durations.at(a));
  }
}

export class PackedSpans extends PackedEvents {
  private readonly nameNumbers = new Column();
  private readonly threads = new Column();
  private readonly batches: Interval[] = [];

  constructor(private readonly names: readonly string[]) {
    super();
  }

  add(name: number, start: number, end: number, thread: number): void {
    if (this.starts.length % BATCH === 0) this.batches.push({ start, end });
    const batch = this.batches[this.batches.length - 1] as Interval;
    batch.start = Math.min(batch.start, start);
    batch.end = Math.max(batch.end, end);
    this.starts.push(start);
    this.durations.push(end - start);
    this.nameNumbers.push(name);
    this.threads.push(thread);
  }

  calls(order: Rows<number>): Rows<Call> {
    return order.map((row, place) => this.get(row, place));
  }

  private get(row: number, place = row): Call {
    const start = this.starts.at(row);
    const name = this.names[this.nameNumbers.at(row)] as string;
    return { name, start, end: start + this.durations.at(row), thread: this.threads.at(row), place };
  }

  during(from: number, to: number): Span[] {
    const { starts, durations } = this;
    const spans: Span[] = [];
    this.batches.forEach(({ start, end }, batch) => {
      if (end < from || start > to) return;
      for (let row = batch * BATCH; row < Math.min((batch + 1) * BATCH, starts.length); row++)
        if (starts.at(row) <= to && starts.at(row) + durations.at(row) >= from) spans.push(this.get(row));
    });
    return spans.sort(inOrder);
  }
}

export class PackedWork extends PackedEvents {
  private readonly tasks: Task[] = [];
  private readonly devices = new Column();
  private readonly streams = new Column();
  private readonly bytes = new Column();

  add(task: Task, start: number, end: number, device: number, stream: number, bytes: number): void {
    this.tasks.push(task);
    this.starts.push(start);
    this.durations.push(end - start);
    this.devices.push(device);
    this.streams.push(stream);
    this.bytes.push(bytes);
  }

  /** `callPlaces` holds a place in `calls` for each row, or -1, and `operators` a name for each call. */
  rows(callPlaces: Column, calls: Rows<Call>, operators: string[]): Rows<Work> {
    return this.order().map((row) => {
      const start = this.starts.at(row);
      const call = calls.get(callPlaces.at(row)) ?? null;
      return {
        task: this.tasks[row] as Task,
        start,
        end: start + this.durations.at(row),
        device: this.devices.at(row),
        stream: this.streams.at(row),
        bytes: this.bytes.at(row),
        call,
        operator: (call && operators[call.place]) ?? "",
      };
    });
  }
}
